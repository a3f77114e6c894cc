#pragma once

#include "plans/package/contents.hpp"

namespace podwave::pldm {

/// Each follows the file's name: "holds ...".
struct Fit {
  std::vector<std::string> errors;
  /// What could not be compared.
  std::vector<std::string> doubts;
};

/// Whether sending what was read to the device can make the target true. `seen` has the versions that run by then.
/// It is an error only where there is evidence against it. An image of another format fits, unless it is named like a
/// package.
Fit judge_fit(const Result<Package, Flaw>& read, const Target& target, const Profile& profile, const Observation& seen);

}  // namespace podwave::pldm
