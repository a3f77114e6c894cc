#pragma once

#include <optional>
#include <string>

#include "adapters/access/errand.hpp"
#include "adapters/io/shell.hpp"

namespace podwave::adapters::host {

/// One of the shell commands that a profile gives for a component.
struct SiteCommand {
  enum class Purpose { version, install, activate };
  enum class Place { host, controller };

  /// The text is the component's setting of the purpose's name, and may be empty.
  SiteCommand(Purpose its_purpose, const Device& device, const Component& component, io::Environment told);

  Purpose purpose;
  Place place;
  /// Each placeholder has become a variable in double quotes, so that no value is ever read as shell code.
  std::string text;
  io::Environment environment;

  /// For the host: one program with its arguments.
  [[nodiscard]] std::string command_line() const;
  io::Task<io::CommandResult> run_on_controller(Errand& errand, Duration allowed) const;
};
constexpr auto enum_names(SiteCommand::Purpose /*tag*/) {
  return words("version", "install", "activate");
}
constexpr auto enum_names(SiteCommand::Place /*tag*/) {
  return words("host", "controller");
}

/// The component's setting of that name; empty if it has none.
std::string own_setting(const Component& component, std::string_view key);
/// Whether its `runs_on` setting leaves its commands to a host, where the device has one.
bool may_run_on_host(const Component& component);

/// Runs the component's `version` command. Nothing if that prints no version; throws Failed if it fails.
io::Task<std::optional<std::string>> read_site_version(Errand& errand, const Device& device,
                                                       const Component& component);

}  // namespace podwave::adapters::host
