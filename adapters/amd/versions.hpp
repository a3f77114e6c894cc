#pragma once

#include "adapters/operations.hpp"

namespace podwave::adapters::amd {

/// The probe `amd.versions`, which follows those of the BMC and the host. It adds the driver's other spellings, and
/// holds the BMC's word on a component with `in_band_as` against what the GPUs run.
io::Task<> probe_versions(Probing probing);

struct DriverNumbers {
  std::string module;
  /// Empty if the package does not tell.
  std::string release;
};
/// From "1:6.19.0.31200000-2307534.24.04": 6.19.0 and 31.20.
DriverNumbers driver_numbers_of(std::string_view package_version);

/// Whether they are the same bundle, with or without the leading 01 and the OEM's fifth field.
bool same_bundle(std::string_view left, std::string_view right);

}  // namespace podwave::adapters::amd
