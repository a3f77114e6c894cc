#include "adapters/schedulers/slurm_nodes.hpp"

#include <algorithm>

#include "plans/base/letters.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::slurm {
namespace {

constexpr std::string_view name_key = "NodeName=";
constexpr Letters state_signs{"*$@^~#!%-"};

/// Of " Key=". A line is full of spaces, so the search is for what follows one.
std::size_t place_of(std::string_view line, std::string_view key) {
  for (auto at = line.find(key.substr(1), 1); at != std::string_view::npos; at = line.find(key.substr(1), at + 1)) {
    if (line[at - 1] == ' ') return at - 1;
  }
  return std::string_view::npos;
}

std::string_view after(std::string_view line, std::string_view key) {
  const auto found = place_of(line, key);
  return found == std::string_view::npos ? std::string_view{} : line.substr(found + key.size());
}

std::string_view first_word(std::string_view text) {
  return text.substr(0, text.find(' '));
}

/// A reason is free text. Slurm ends it with "[user@time]", and may go on with further free text.
std::string_view reason_in(std::string_view line) {
  const auto free_text = std::min(place_of(line, " Comment="), place_of(line, " Extra="));
  const std::string_view reason = after(line.substr(0, free_text), " Reason=");
  const auto stamp = reason.rfind(" [");
  const bool is_stamped = stamp != std::string_view::npos && reason.find('@', stamp) != std::string_view::npos;
  return trim(is_stamped ? reason.substr(0, stamp) : reason);
}

}  // namespace

bool Node::is(std::string_view state_or_flag) const {
  return std::ranges::count(state, state_or_flag) > 0;
}

std::vector<Node> parse_nodes(std::string_view text) {
  std::vector<Node> nodes;
  for (const std::string_view line : split(text, '\n')) {
    const std::string_view state = first_word(after(line, " State="));
    if (!line.starts_with(name_key) || state.empty()) continue;
    Node node{.name = std::string{first_word(line.substr(name_key.size()))}, .reason = std::string{reason_in(line)}};
    // Older versions mark a state with a sign, as in "IDLE*+DRAIN".
    const auto words = split(state, '+');
    node.state.reserve(words.size() + 1);
    for (const std::string_view word : words) {
      node.state.emplace_back(word.substr(0, state_signs.span_before(word)));
    }
    if (state.find('*') != std::string_view::npos) node.state.emplace_back("NOT_RESPONDING");
    nodes.push_back(std::move(node));
  }
  return nodes;
}

}  // namespace podwave::adapters::slurm
