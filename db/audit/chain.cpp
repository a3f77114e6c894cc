#include "db/audit/chain.hpp"

#include <charconv>

#include <fmt/core.h>

#include "db/journal.hpp"
#include "plans/base/text.hpp"

namespace podwave::db {
namespace {

/// As text, since a row that was tampered with may hold anything.
bool read_link(Rows& rows, ChainLink& link, std::string_view& hash) {
  return std::apply(
      [&](auto&... texts) { return rows.next(link.id, link.at, link.kind, link.rollout, texts..., hash); }, link.texts);
}

/// The id under which the event that belongs after `head` now stands.
std::optional<std::int64_t> find_moved(Connection& connection, const ChainHead& head) {
  auto rows = connection.scan("SELECT * FROM events WHERE id > ? + 1 OR id < 1", head.id);
  std::string_view hash;
  for (ChainLink link; read_link(rows, link, hash);) {
    const std::int64_t stored_as = std::exchange(link.id, head.id + 1);
    if (link.hash_after(head.hash) == hash) return stored_as;
  }
  return std::nullopt;
}

ChainFlaw explain_break(Connection& connection, const ChainHead& head, const ChainLink& found) {
  constexpr std::size_t text_column = 4;
  const std::int64_t expected = head.id + 1;
  if (const auto moved = find_moved(connection, head)) {
    return {ChainFlaw::Kind::reordered, expected,
            fmt::format("event {} is out of order: it now stands as event {}", expected, *moved)};
  }
  if (found.id > expected) {
    return {ChainFlaw::Kind::missing, expected,
            found.id == expected + 1 ? fmt::format("event {} is missing", expected)
                                     : fmt::format("events {} to {} are missing", expected, found.id - 1)};
  }
  return {ChainFlaw::Kind::altered, found.id,
          fmt::format("event {} was altered: it does not match its hash. It now reads: {}", found.id,
                      printable(found.texts[text_column], 200))};
}

ChainFlaw rewritten(std::int64_t after, std::int64_t id) {
  return {ChainFlaw::Kind::rewritten, id,
          fmt::format("event {} has another hash than the one that was kept: the chain was rewritten somewhere from "
                      "event {} up to it, or that head is of another database",
                      id, after + 1)};
}

}  // namespace

std::string ChainHead::text() const {
  return id == 0 ? "0" : fmt::format("{}:{}", id, hash);
}

std::optional<ChainHead> ChainHead::parse(std::string_view text) {
  constexpr std::size_t hash_length = 64;
  if (text == "0") return ChainHead{};
  const auto parts = split(text, ':');
  ChainHead head{0, lower_case(parts.back())};
  const bool has_id = std::from_chars(parts[0].begin(), parts[0].end(), head.id).ptr == parts[0].end() && head.id > 0;
  const bool has_hash =
      head.hash.size() == hash_length && head.hash.find_first_not_of("0123456789abcdef") == std::string::npos;
  return parts.size() == 2 && has_id && has_hash ? std::optional{head} : std::nullopt;
}

ChainHead stored_head(Connection& connection) {
  ChainHead head;
  connection.query("SELECT id, hash FROM events ORDER BY id DESC LIMIT 1").next(head.id, head.hash);
  return head;
}

ChainCheck verify_chain(Connection& connection, std::span<const ChainHead> kept) {
  const Transaction reading{connection, Transaction::Mode::read};
  std::multimap<std::int64_t, std::string_view> unmet;
  for (const ChainHead& head : kept) {
    if (head.id > 0) unmet.emplace(head.id, head.hash);
  }
  ChainHead head;
  std::int64_t vouched_for = 0;
  auto rows = connection.scan("SELECT * FROM events ORDER BY id");
  std::string_view hash;
  for (ChainLink link; read_link(rows, link, hash);) {
    if (link.id != head.id + 1 || link.hash_after(head.hash) != hash)
      return {head, explain_break(connection, head, link)};
    head.id = link.id;
    head.hash = hash;
    for (; !unmet.empty() && unmet.begin()->first == head.id; unmet.erase(unmet.begin())) {
      if (unmet.begin()->second != hash) return {head, rewritten(std::min(vouched_for, head.id - 1), head.id)};
      vouched_for = head.id;
    }
  }
  if (unmet.empty()) return {head};
  return {head, ChainFlaw{ChainFlaw::Kind::cut_off, head.id + 1,
                          fmt::format("the history was cut off: it ends at event {}, and once reached event {}",
                                      head.id, unmet.rbegin()->first)}};
}

}  // namespace podwave::db
