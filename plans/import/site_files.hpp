#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace podwave::importing {

/// As a new site's fleet file has them.
constexpr std::string_view sample_credentials = R"yaml(# credentials:
#   bmc: {user: root, password_file: secrets/bmc}
#   os: {user: ops, key_file: secrets/id_ed25519, sudo: true}
#   switch.os: {user: admin, password_file: secrets/switch}
)yaml";

/// A fleet file and its table as they were read, and what the fleet file needs in order to use a table.
class SiteFiles {
 public:
  /// Throws InputError if they cannot be read.
  explicit SiteFiles(std::filesystem::path fleet_file);

  [[nodiscard]] const std::filesystem::path& fleet_file() const { return fleet_file_; }
  [[nodiscard]] const std::filesystem::path& table_file() const { return table_file_; }
  /// Where the table that is replaced is kept. Nothing if there is none yet.
  [[nodiscard]] std::optional<std::filesystem::path> former_table_file() const;
  /// With what it needs.
  [[nodiscard]] const std::string& fleet_bytes() const { return next_fleet_; }
  /// Nothing if there is none yet.
  [[nodiscard]] const std::optional<std::string>& table_bytes() const { return table_; }
  [[nodiscard]] bool gains_devices_from() const { return gains_devices_from_; }
  /// The sample is uncommented, since there are none and no device loads without them.
  [[nodiscard]] bool gains_credentials() const { return gains_credentials_; }

  /// Each file is replaced whole, and the fleet file last, so that it never names a table that is not there.
  /// Throws InputError, having written nothing, if one has changed since it was read.
  void replace_table(std::string_view bytes) const;

 private:
  std::filesystem::path fleet_file_;
  std::filesystem::path table_file_;
  std::string fleet_;
  std::string next_fleet_;
  std::optional<std::string> table_;
  bool gains_devices_from_ = false;
  bool gains_credentials_ = false;
};

}  // namespace podwave::importing
