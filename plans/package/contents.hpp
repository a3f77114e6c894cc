#pragma once

#include <string_view>

#include "plans/package/package.hpp"
#include "plans/profile.hpp"
#include "plans/release.hpp"

// Which of a package's images is for which entry of an inventory. DSP0267 leaves that to descriptors that only a BMC
// can ask for, so this goes by the identifiers that Redfish shows and by NVIDIA's habits in naming.
namespace podwave::pldm {

/// One name for what an inventory and a package call differently: "bios" for HGX_FW_CPU_0, HostBIOS_0 and SBIOS.
class PartKind {
 public:
  explicit PartKind(std::string_view name);

  bool operator==(const PartKind&) const = default;
  /// One of the few whose names are the same in all of NVIDIA's packages.
  [[nodiscard]] bool is_well_known() const;
  [[nodiscard]] bool is_controller() const { return word_ == "bmc" || word_ == "hmc"; }
  /// Nearly every package has an image for these.
  [[nodiscard]] bool is_root_of_trust() const { return word_ == "erot"; }
  /// What they report need not look like their image's version: 0.112 for 0.1C.
  [[nodiscard]] bool spells_freely() const { return word_.find("cpld") != std::string::npos; }
  /// It may change with another part's image.
  [[nodiscard]] bool is_passenger() const { return word_.starts_with("inforom"); }

 private:
  std::string word_;
};

struct HeldImage {
  /// Its name, or else its identifier.
  std::string label;
  PartKind kind;
  std::uint16_t identifier = 0;
  std::string version;
};

/// An entry of a device's inventory.
struct Part {
  Part(std::string_view id, const Observation& seen);

  PartKind kind;
  /// Its SoftwareId, if that is a PLDM identifier.
  std::optional<std::uint16_t> identifier;
};

/// The images of a package, and of those inside it.
class Contents {
 public:
  explicit Contents(const Package& package);

  [[nodiscard]] const std::vector<HeldImage>& images() const { return images_; }
  /// Several if the package has one for each SKU.
  [[nodiscard]] std::vector<const HeldImage*> images_for(const Part& part) const;
  /// Whether an image that could be the part's has the version, or the package as a whole is named after it.
  [[nodiscard]] bool mentions(std::string_view version, const Part& part) const;
  /// "a switch tray of gb200 or gb300", if the package's name has a board that is not this role's on this platform.
  [[nodiscard]] std::optional<std::string> other_board(const Profile& profile, Role role) const;
  /// "HMC 25.06-A, GPU 97.00.B9.00.99".
  [[nodiscard]] std::string summary() const;

 private:
  std::string name_;
  std::vector<HeldImage> images_;
};

/// Their versions, each once.
std::vector<std::string> versions_of(const std::vector<const HeldImage*>& images);

/// Laxer than `same_version`: zeros in front of a number and a tag after or before a `_` do not count, since a
/// device may report 0ACTV_00.01.012 for the image 00.01.012, and 3.0.4_dot for 03.00.04.
bool may_report(std::string_view image_version, std::string_view reported);

/// Whether `reported` has such a tag, and `version` has none.
bool has_tag_beyond(std::string_view reported, std::string_view version);

/// Whether a file's or a package's name has the version, with any separators and not as part of a longer number.
bool names_version(std::string_view name, std::string_view version);

/// Whether a file's or a package's name says that it is made to revive a dead part.
bool names_recovery(std::string_view name);

}  // namespace podwave::pldm
