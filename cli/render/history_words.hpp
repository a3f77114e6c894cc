#pragma once

#include <algorithm>

#include "cli/render/console.hpp"
#include "db/audit/cell.hpp"
#include "db/audit/versions.hpp"

// What the tables of versions and of changes share.
namespace podwave::cli {

/// "rollout new (ann)".
std::string describe_cause(db::History& history, db::Catalogue& catalogue, const db::Cause& cause,
                           const db::Sighting& sighting);
Tone tone_of(db::Origin origin);
/// No value, for an install that no reading has shown.
db::Cell if_read(const db::Run& run, db::Cell value);

/// The least and the most of something, among hardware that shares a row.
template <class Value>
struct Extent {
  Value least = Value::max();
  Value most = Value::min();

  void add(Value value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
};

std::string describe_extent(const std::string& least, const std::string& most);

}  // namespace podwave::cli
