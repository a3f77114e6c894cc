#include "tests/cli/support/released_site.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_to.hpp>
#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/base/time.hpp"

namespace podwave::test {
namespace {

std::string line_of(const std::string& text, const std::string& start) {
  const std::size_t from = text.find("\n" + start) + 1;
  return text.substr(from, text.find('\n', from) - from);
}

void check_holds(const boost::json::value& given, const boost::json::value& promised, const std::string& place) {
  INFO(place);
  if (const auto* object = promised.if_object()) {
    for (const auto& [key, value] : *object) {
      INFO(key);
      REQUIRE(given.as_object().contains(key));
      check_holds(given.at(key), value, fmt::format("{}.{}", place, std::string_view{key}));
    }
  } else if (const auto* array = promised.if_array()) {
    REQUIRE(given.as_array().size() == array->size());
    for (std::size_t at = 0; at < array->size(); ++at)
      check_holds(given.at(at), array->at(at), fmt::format("{}[{}]", place, at));
  } else {
    CHECK(serialize(given) == serialize(promised));
  }
}

}  // namespace

ReleasedSite::ReleasedSite() : LabOperator{"hgx-h100=3"} {
  using Options = std::filesystem::copy_options;
  const std::string fresh = read_file(*this / "fleet.yaml");
  copy(format_one / "site", *this / ".", Options::recursive | Options::overwrite_existing);
  const std::string released = read_file(*this / "fleet.yaml");
  for (const char* start : {"ports:", "  url:"}) edit("fleet.yaml", line_of(released, start), line_of(fresh, start));
  // The site's time is then some days ahead of the host's, and so after all that is on record.
  const auto epoch = std::chrono::floor<Duration>(std::chrono::system_clock::now()) - std::chrono::minutes{30};
  edit("fleet.yaml", line_of(released, "clock:"),
       fmt::format("clock: {{speed: 300, epoch: {}}}", format_instant(epoch)));
}

void ReleasedSite::check_answers() const {
  const auto answers = boost::json::parse(read_file(format_one / "answers.json"));
  REQUIRE_FALSE(answers.as_array().empty());
  for (const auto& entry : answers.as_array()) {
    const auto question = value_to<Words>(entry.at("question"));
    check_holds(ask(question), entry.at("answer"), join(question, " "));
  }
}

void ReleasedSite::check_continuation() {
  ask({"images", "fetch", "releases/new.yaml"});
  serve();
  CHECK(out_of_service() == Words{"p002-c01"});
  CHECK(ask({"apply", "interrupted.plan", "--yes"}).at("rollout") == "new-2");
  CHECK(ask({"apply", "unused.plan", "--yes"}).at("pods").at("updated") == 1);
  CHECK(holdings() == as_in("new", 1));
  ask({"rollback", "--rollout", "new", "--all", "--yes"});
  CHECK(holdings("p001-*") == as_in("old", 2));
  CHECK(out_of_service().empty());
  CHECK(ask({"audit", "verify"}).at("intact") == true);
}

}  // namespace podwave::test
