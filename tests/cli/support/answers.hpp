#pragma once

#include "plans/base/time.hpp"
#include "tests/cli/support/operator.hpp"

// Reading what `history` and its kin print.
namespace podwave::test {

/// Markup, a terminal's escapes in both of their forms, and a formula.
constexpr std::string_view hostile_text =
    "=1+1<img src=x onerror=\"document.title='hit'\"></td>\x1b[31m\xc2\x9b"
    "2J,'";
/// As it must be shown.
constexpr std::string_view hostile_shown = R"(=1+1<img src=x onerror="document.title='hit'"></td>\x1b[31m\xc2\x9b2J,')";

/// A null or a number is given as its JSON.
using Row = std::map<std::string, std::string>;
using Rows = std::vector<Row>;

/// Of `podwave history` with these arguments, from its JSON.
Rows history(const Operator& site, Words arguments);
/// The same from its CSV, by a reader that shares nothing with the program.
Rows history_csv(const Operator& site, Words arguments);

Words column(const Rows& rows, const std::string& name);
std::set<std::string> distinct(const Rows& rows, const std::string& name);
/// To the second.
Instant instant_of(const std::string& text);
Instant site_time(const Operator& site);

/// "COMPONENT VERSION" for each of a lab's holdings, without the number of flashes.
std::set<std::string> versions_in(const std::map<std::string, std::set<std::string>>& holdings);

/// Has a device of a lab that was served, and is not now, run this version from the next time on.
void change_by_hand(const Operator& lab, std::string_view device, std::string_view entry, std::string_view version);

/// While it lives, the programs that the test starts are run by this person.
class ActingAs {
 public:
  explicit ActingAs(const std::string& person);
  ~ActingAs();
  ActingAs(const ActingAs&) = delete;
  ActingAs& operator=(const ActingAs&) = delete;
};

/// Waits for a `podwave serve` to say where its page is.
std::string page_url(Process& serve);

struct Fetched {
  int status = 0;
  std::string headers;
  std::string body;
};
/// With curl. The status is 0 if there was no answer.
Fetched fetch(const std::string& url, const Words& curl_options = {});

}  // namespace podwave::test
