#include "adapters/site/inquiries.hpp"

#include <fmt/core.h>

#include "adapters/host/shell.hpp"
#include "adapters/site/hooks.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters {
namespace {

/// A program's last words are its most telling.
std::string end_of(std::string_view text) {
  constexpr std::size_t longest = 2000;
  text = trim(text);
  return printable(text.substr(text.size() - std::min(text.size(), longest)), 2 * longest);
}

Finding finding_of(const io::CommandResult& result) {
  if (!result) return {.error = host::describe_unfinished(result.error())};
  return {.status = result->status, .output = std::string{trim(end_of(result->out) + " " + end_of(result->err))}};
}

}  // namespace

io::Task<Finding> Inquiries::answer(Inquiry inquiry) {
  Finding finding;
  try {
    io::Task<Finding> asking = std::visit([this](const auto& question) { return ask(question); }, inquiry.question);
    finding = co_await std::move(asking);
  } catch (const prometheus::NoAnswer& cause) {
    finding.error = cause.what();
  }
  finding.id = inquiry.id;
  finding.error = printable(finding.error);
  co_return finding;
}

io::Task<> Inquiries::check_access(std::vector<std::string>& problems) {
  if (!fleet_.prometheus) co_return;
  try {
    co_await metrics().ping();
  } catch (const prometheus::NoAnswer& cause) {
    problems.push_back(printable(fmt::format("prometheus: {}", cause.what())));
  }
}

io::Task<Finding> Inquiries::ask(const ProgramCall& call) {
  const io::Environment none;
  const io::CommandResult result = co_await outside_.programs.run_with(none, call.words, call.timeout);
  co_return finding_of(result);
}

io::Task<Finding> Inquiries::ask(const RepairCall& call) {
  const auto found = fleet_.hooks.find(Moment::on_quarantine);
  if (found == fleet_.hooks.end()) co_return Finding();
  const Hook& hook = found->second;
  const io::Environment environment = environment_of(fleet_, call);
  const io::CommandResult result = co_await outside_.programs.run_with(environment, hook.command, hook.timeout);
  Finding finding = finding_of(result);
  if (result && result->status != 0) finding.error = host::describe(*result);
  if (!finding.error.empty()) finding.error = fmt::format("the on_quarantine hook failed ({})", finding.error);
  co_return finding;
}

prometheus::Metrics& Inquiries::metrics() {
  if (!fleet_.prometheus) throw prometheus::NoAnswer{"the fleet file has no `prometheus` to ask"};
  if (!metrics_) metrics_.emplace(fleet_, outside_);
  return *metrics_;
}

}  // namespace podwave::adapters
