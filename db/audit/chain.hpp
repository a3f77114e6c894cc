#pragma once

#include <span>
#include <vector>

#include "db/connection.hpp"

namespace podwave::db {

/// The last event at some moment, whose hash stands for all before it.
struct ChainHead {
  std::int64_t id = 0;
  std::string hash;

  /// "ID:HASH", or "0" for a history without events.
  [[nodiscard]] std::string text() const;
  static std::optional<ChainHead> parse(std::string_view text);
};

struct ChainFlaw {
  enum class Kind { altered, missing, reordered, cut_off, rewritten };

  Kind kind{};
  std::int64_t event = 0;
  std::string detail;
};
constexpr auto enum_names(ChainFlaw::Kind /*tag*/) {
  return words("altered", "missing", "reordered", "cut-off", "rewritten");
}

struct ChainCheck {
  /// Of the part that holds together.
  ChainHead head;
  /// The first.
  std::optional<ChainFlaw> flaw;
};

ChainHead stored_head(Connection& connection);
/// Each of `kept` must be part of the chain.
ChainCheck verify_chain(Connection& connection, std::span<const ChainHead> kept = {});

}  // namespace podwave::db
