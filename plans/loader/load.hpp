#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "plans/fleet.hpp"
#include "plans/loader/problems.hpp"
#include "plans/policy.hpp"
#include "plans/profile.hpp"
#include "plans/release.hpp"

// Each loader adds all of a file's mistakes to `problems`. After an error its result is only good for counting.
// Paths in the results are absolute.
namespace podwave {

/// Whether the images and secret files that a file names must exist. They are never opened here.
enum class NamedFiles { unchecked, must_exist };

/// The built-in profiles, replaced or added to by `folder`/*.yaml if the folder exists.
/// Operations and their settings are checked if `operations` is not null.
Profiles load_profiles(const std::filesystem::path& folder, const Operations* operations, Problems& problems);
/// `text` may extend one of `known`.
Profile parse_profile(std::string_view text, const std::string& file_name, const Profiles& known,
                      const Operations* operations, Problems& problems);

Fleet load_fleet(const std::filesystem::path& file, const Profiles& profiles, NamedFiles named, Problems& problems);
/// Also gives the files that the fleet was read from: `file`, and the table that it may name.
Fleet load_fleet(const std::filesystem::path& file, const Profiles& profiles, NamedFiles named, Problems& problems,
                 std::vector<std::filesystem::path>& files);
/// With these bytes in place of `file` and of the table that it names. No named file need exist.
Fleet load_fleet_draft(const std::filesystem::path& file, std::string_view fleet_text, std::string_view table_text,
                       const Profiles& profiles, Problems& problems);

Release load_release(const std::filesystem::path& file, const Profiles& profiles, NamedFiles named, Problems& problems);
Policy load_policy(const std::filesystem::path& file, Problems& problems);
Policy parse_policy(std::string_view text, const std::string& file_name, Problems& problems);

enum class FileKind { fleet, policy, release, profile };
constexpr auto enum_names(FileKind /*tag*/) {
  return words("fleet", "policy", "release", "profile");
}
/// Tells by the file's top-level keys, or failing that by its name.
FileKind kind_of_file(const std::filesystem::path& file);

}  // namespace podwave
