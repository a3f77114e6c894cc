#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plans/inventory.hpp"

namespace podwave {

/// Every inventory entry that matches `pattern` must run one of `versions`, and at least one must match.
struct Expectation {
  std::string pattern;
  std::vector<std::string> versions;
  /// With no such entry the expectation is missed, rather than unknown: a package that is not installed.
  bool may_be_absent = false;
};

struct Image {
  /// Where its bytes are read, under the vendor's file name. In a plan, that is in the site's cache.
  std::filesystem::path file;
  /// Lower-case hex.
  std::string sha256;
  /// The absolute path or the HTTPS URL that the release gives.
  std::string origin;
};

/// What one component of one platform should run, and how to get it there.
struct Target {
  std::string release;
  std::string platform;
  std::string component;
  /// Never empty. A release's `version` is one expectation, of the component's own inventory entry.
  std::vector<Expectation> expect;
  std::optional<Image> image;
  /// "name=version".
  std::vector<std::string> packages;
  /// Devices refuse older firmware unless they are told that it is meant.
  bool downgrade = false;
  /// `method: external`: the site's hook installs it, and it has no image or packages.
  bool is_external = false;
  /// Set for one of several variants: patterns for the device's traits, and for "psid".
  Traits match;
  /// The name of the included release that it comes from. Empty if it is `release`'s own.
  std::string included_from;

  /// False for another device's variant, and for cards of a family that the device has none of.
  [[nodiscard]] bool applies_to(const Observation& seen) const;

  [[nodiscard]] bool is_met_by(const Inventory& inventory) const;
  /// Whether the inventory gives a version for everything that is expected.
  [[nodiscard]] bool can_judge(const Inventory& inventory) const;
  /// "HGX_FW_GPU_1 runs 97.00, not 97.10" for each miss.
  [[nodiscard]] std::vector<std::string> misses(const Inventory& inventory) const;
  /// The wanted and the running versions, one item per expectation.
  [[nodiscard]] std::vector<std::string> wanted_versions() const;
  [[nodiscard]] std::vector<std::string> running_versions(const Inventory& inventory) const;
};

/// A file as it was when it was read.
struct ReleaseFile {
  std::filesystem::path path;
  std::string sha256;
};

struct Rules;

struct Release {
  std::string name;
  std::vector<Target> targets;
  /// The targets of the releases that the fleet may be running, nearest first: the way back.
  std::vector<Target> previous;
  /// A failure on one platform halts them all.
  bool all_or_nothing = false;
  /// Its own, and those of all the releases that it names. Null if there are none.
  std::shared_ptr<const Rules> rules;
  /// Its own file first, then all that were read with it.
  std::vector<ReleaseFile> files;
};

/// The key of `Target::match` that names a kind of card. Such a variant expects only those cards' entries, which
/// an inventory lists as "FAMILY/PSID/ADDRESS".
constexpr std::string_view psid_key = "psid";

/// An entry "ID~SPELLING" is the version of entry ID as something else spells it, and meets an expectation as well.
constexpr char spelling_mark = '~';

/// Whether the pattern is of cards, and the device is known to have none of their family.
bool lacks_cards(std::string_view pattern, const std::string& component, const Observation& seen);

/// The entries that match a pattern with `*`.
std::vector<const Inventory::value_type*> entries_matching(std::string_view pattern, const Inventory& inventory);

/// Whether they are for one component of one platform, and not for cards of different kinds.
bool is_for_same_part(const Target& one, const Target& other);

/// Versions are text, and never ordered. Two are the same if they differ only in how devices and packages spell one.
bool same_version(std::string_view left, std::string_view right);
/// Whether it is the same as one of these, in which `*` stands for any run of characters.
bool is_among(std::string_view version, const std::vector<std::string>& patterns);

}  // namespace podwave
