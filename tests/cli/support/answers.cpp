#include "tests/cli/support/answers.hpp"

#include <cstdlib>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/loader/load.hpp"

namespace podwave::test {
namespace {

std::vector<Words> read_csv(std::string_view text) {
  std::vector<Words> lines{{""}};
  bool is_quoted = false;
  char before = 0;
  for (const char letter : text) {
    if (letter == '"') {
      if (!is_quoted && before == '"') lines.back().back() += '"';
      is_quoted = !is_quoted;
    } else if (letter == ',' && !is_quoted) {
      lines.back().emplace_back();
    } else if (letter == '\n' && !is_quoted) {
      lines.push_back({""});
    } else {
      lines.back().back() += letter;
    }
    before = letter;
  }
  lines.pop_back();
  return lines;
}

}  // namespace

Rows history(const Operator& site, Words arguments) {
  arguments.insert(arguments.begin(), "history");
  const auto answer = site.ask(std::move(arguments));
  Rows rows;
  for (const auto& object : answer.at("rows").as_array()) {
    Row& row = rows.emplace_back();
    for (const auto& [name, value] : object.as_object())
      row[name] = value.is_string() ? std::string{value.as_string()} : boost::json::serialize(value);
  }
  return rows;
}

Rows history_csv(const Operator& site, Words arguments) {
  arguments.insert(arguments.begin(), {"history", "--csv"});
  const Finished finished = site.run(arguments);
  INFO(finished.err);
  REQUIRE(finished.status == 0);
  const auto lines = read_csv(finished.out);
  Rows rows(lines.size() - 1);
  for (std::size_t line = 1; line < lines.size(); ++line) {
    if (lines[line].size() != lines[0].size()) FAIL("line " << line << " has another number of cells than the header");
    for (std::size_t cell = 0; cell < lines[0].size(); ++cell) rows[line - 1][lines[0][cell]] = lines[line][cell];
  }
  return rows;
}

Words column(const Rows& rows, const std::string& name) {
  Words values(rows.size());
  std::ranges::transform(rows, values.begin(), [&](const Row& row) { return row.at(name); });
  return values;
}

std::set<std::string> distinct(const Rows& rows, const std::string& name) {
  const Words values = column(rows, name);
  return {values.begin(), values.end()};
}

Instant instant_of(const std::string& text) {
  return parse_instant(text.substr(0, text.find_first_of(".Z")) + "Z").value();
}

Instant site_time(const Operator& site) {
  Problems problems;
  const Profiles profiles = load_profiles("/no-such-folder", nullptr, problems);
  return load_fleet(site / "fleet.yaml", profiles, NamedFiles::unchecked, problems).clock.now();
}

std::set<std::string> versions_in(const std::map<std::string, std::set<std::string>>& holdings) {
  std::set<std::string> versions;
  for (const auto& [component, held] : holdings) {
    for (const std::string& one : held)
      versions.insert(fmt::format("{} {}", component, one.substr(0, one.rfind(" x"))));
  }
  return versions;
}

void change_by_hand(const Operator& lab, std::string_view device, std::string_view entry, std::string_view version) {
  boost::json::value state = boost::json::parse(read_file(lab / "lab/state.json"));
  for (boost::json::value& one : state.at("devices").as_array()) {
    if (one.at("name").as_string() == device) one.at("inventory").at(entry) = version;
  }
  write_file(lab / "lab/state.json", boost::json::serialize(state));
}

ActingAs::ActingAs(const std::string& person) {
  setenv("SUDO_USER", person.c_str(), 1);
  setenv("SUDO_UID", "1000", 1);
}

ActingAs::~ActingAs() {
  unsetenv("SUDO_USER");
  unsetenv("SUDO_UID");
}

std::string page_url(Process& serve) {
  constexpr std::string_view opening = "The page is at ";
  serve.await("/metrics");
  const std::string said = serve.err();
  const std::size_t start = said.find(opening) + opening.size();
  return said.substr(start, said.find("/ ", start) - start);
}

Fetched fetch(const std::string& url, const Words& curl_options) {
  Words words{"curl", "--disable", "--silent", "--noproxy", "*", "--include", "--path-as-is", url};
  words.insert(words.end(), curl_options.begin(), curl_options.end());
  const std::string reply = Process{words}.wait().out;
  const std::size_t gap = reply.find("\r\n\r\n");
  if (gap == std::string::npos) return {};
  return {std::stoi(reply.substr(reply.find(' '))), reply.substr(0, gap), reply.substr(gap + 4)};
}

}  // namespace podwave::test
