#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "plans/loader/value.hpp"

namespace podwave::loader {

/// The names and addresses that a fleet has used so far, by their kind. Texts that differ only in letter case are
/// one thing to DNS and to most people, and two to a scheduler, so they are never both accepted.
/// The values must live as long as this is used.
class Claims {
 public:
  /// For what only one may have. Reports at `written` if it is taken.
  bool take(std::string_view kind, const std::string& text, const std::string& owner, const Value& written);
  /// For what several may have, such as a rack. Reports at `written` if it was spelt otherwise before.
  void share(std::string_view kind, const std::string& text, const Value& written);

 private:
  struct Claim {
    std::string text;
    std::string owner;
    Value written;
  };

  /// Null if this one is the first.
  const Claim* earlier(std::string_view kind, const Claim& claim);

  std::map<std::string, std::unordered_map<std::string, Claim>, std::less<>> by_kind_;
};

}  // namespace podwave::loader
