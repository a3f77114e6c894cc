#pragma once

#include "tests/cli/support/operator.hpp"

namespace podwave::test {

inline const std::filesystem::path format_one = "tests/release/format-1";

/// The site that the first release left half-way, without its database, in a lab with keys and ports of its own.
class ReleasedSite : public LabOperator {
 public:
  ReleasedSite();

  /// All that the release answered is answered still, whatever has been added.
  void check_answers() const;
  /// Its interrupted rollout ends, its unused plan is applied, and its first rollout is taken back.
  void check_continuation();
};

}  // namespace podwave::test
