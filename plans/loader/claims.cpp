#include "plans/loader/claims.hpp"

#include <fmt/core.h>

#include "plans/unicode.hpp"

namespace podwave::loader {
namespace {

std::string place_of(const Value& first, const Value& seen_from) {
  const std::string file = &first.source() == &seen_from.source() ? "" : " of " + first.source().file().string();
  return fmt::format("on line {}{}", first.node().at.line, file);
}

}  // namespace

const Claims::Claim* Claims::earlier(std::string_view kind, const Claim& claim) {
  auto claims = by_kind_.find(kind);
  if (claims == by_kind_.end()) claims = by_kind_.try_emplace(std::string{kind}).first;
  const auto [first, is_new] = claims->second.try_emplace(folded(claim.text), claim);
  if (is_new) return nullptr;
  if (first->second.text != claim.text) {
    claim.written.error(fmt::format(
        "the {} `{}` differs only in letter case from `{}` {}; spell them alike if they are one, or else rename one",
        kind, claim.text, first->second.text, place_of(first->second.written, claim.written)));
  }
  return &first->second;
}

bool Claims::take(std::string_view kind, const std::string& text, const std::string& owner, const Value& written) {
  const Claim* first = earlier(kind, {text, owner, written});
  if (first != nullptr && first->text == text) {
    written.error(fmt::format("the {} `{}` is already used{} {}; each needs its own", kind, text,
                              first->owner == text ? "" : " by " + first->owner, place_of(first->written, written)));
  }
  return first == nullptr;
}

void Claims::share(std::string_view kind, const std::string& text, const Value& written) {
  earlier(kind, {.text = text, .written = written});
}

}  // namespace podwave::loader
