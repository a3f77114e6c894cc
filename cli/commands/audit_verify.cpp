#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/site_history.hpp"
#include "cli/commands/audit.hpp"
#include "db/audit/chain.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

db::ChainHead read_head(const std::string& text) {
  if (auto head = db::ChainHead::parse(trim(text))) return std::move(*head);
  throw InputError{
      fmt::format("--head: `{}` is no head; give it as `audit verify` printed it: a number, a colon and 64 "
                  "hex digits",
                  printable(text, 100))};
}

boost::json::object check_json(const db::ChainCheck& check) {
  boost::json::object object{{"intact", !check.flaw}, {"events", check.head.id}, {"head", nullptr}, {"flaw", nullptr}};
  if (check.flaw) {
    object["flaw"] = {
        {"kind", name_of(check.flaw->kind)}, {"event", check.flaw->event}, {"detail", check.flaw->detail}};
  } else {
    object["head"] = check.head.text();
  }
  return object;
}

Lines describe_check(const db::ChainCheck& check, bool had_heads) {
  if (check.flaw) return {{"The history is not intact: " + check.flaw->detail, Tone::bad}};
  return {
      {fmt::format("The chain of {} is intact{}.", count_of(static_cast<std::size_t>(check.head.id), "event"),
                   had_heads ? ", and holds what was kept" : ""),
       Tone::good},
      {"Head: " + check.head.text(), Tone::strong},
      {"Keep that where this host cannot change it. Only `--head` shows a cut-off tail or a chain rewritten whole."}};
}

}  // namespace

ExitCode run_audit_verify(const VerifyOptions& options, const Console& console) {
  std::vector<db::ChainHead> heads;
  std::ranges::transform(options.heads, std::back_inserter(heads), read_head);
  const auto history = require_history(options.database, console);
  const db::ChainCheck check = db::verify_chain(history->connection(), heads);
  console.wants_json() ? console.result(check_json(check)) : console.result(describe_check(check, !heads.empty()));
  return check.flaw ? ExitCode::exceptions : ExitCode::done;
}

}  // namespace podwave::cli
