#include "adapters/host/site_command.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/versions.hpp"
#include "adapters/host/job_commands.hpp"
#include "adapters/host/quoting.hpp"
#include "adapters/host/shell.hpp"
#include "adapters/site/hooks.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::host {
namespace {

constexpr std::chrono::seconds version_timeout{60};

std::string with_variables(std::string text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> placeholders{{{"{image}", "PODWAVE_IMAGE"},
                                                                                       {"{version}", "PODWAVE_VERSION"},
                                                                                       {"{device}", "PODWAVE_DEVICE"},
                                                                                       {"{bmc}", "PODWAVE_BMC"},
                                                                                       {"{os}", "PODWAVE_OS"}}};
  for (const auto& [placeholder, variable] : placeholders) {
    for (std::size_t at = text.find(placeholder); at != std::string::npos; at = text.find(placeholder, at + 1)) {
      // "${version}" is the shell's own.
      if (at == 0 || text[at - 1] != '$') text.replace(at, placeholder.size(), fmt::format("\"${}\"", variable));
    }
  }
  return text;
}

/// A line for each of several chips: they have the version only if they all agree.
std::optional<std::string> version_in(std::string_view output) {
  std::vector<std::string> versions;
  for (const std::string_view line : split(trim(output), '\n')) {
    const std::optional<std::string> version = known_version(line);
    if (!version) return std::nullopt;
    if (std::ranges::count(versions, *version) == 0) versions.push_back(*version);
  }
  return known_version(join(versions, " and "));
}

}  // namespace

std::string own_setting(const Component& component, std::string_view key) {
  return find_setting(key, &component, nullptr, nullptr).value_or("");
}

bool may_run_on_host(const Component& component) {
  const std::string on = own_setting(component, "runs_on");
  const auto place = parse_enum<SiteCommand::Place>(on);
  if (!on.empty() && !place) {
    refuse(fmt::format("the profile's `runs_on` for {} must be host or controller, not \"{}\"", component.name,
                       printable(on)));
  }
  return place != SiteCommand::Place::controller;
}

SiteCommand::SiteCommand(Purpose its_purpose, const Device& device, const Component& component, io::Environment told)
    : purpose(its_purpose),
      place(may_run_on_host(component) && device.os ? Place::host : Place::controller),
      text(with_variables(own_setting(component, name_of(its_purpose)))),
      environment(std::move(told)) {
  // A command that was written for a host must never run here instead.
  if (own_setting(component, "runs_on") == name_of(Place::host) && !device.os) {
    refuse(fmt::format("the commands of {} run on the host, and the device has no `os` address", component.name));
  }
  environment["PODWAVE_COMMAND"] = name_of(purpose);
}

std::string SiteCommand::command_line() const {
  std::string line = "env";
  for (const auto& [name, value] : environment) line += fmt::format(" {}={}", name, quote(value));
  return fmt::format("{} sh -c {}", line, quote(text));
}

io::Task<io::CommandResult> SiteCommand::run_on_controller(Errand& errand, Duration allowed) const {
  Peers& peers = errand.peers();
  const std::vector<std::string> words{"sh", "-c", text};
  const auto timeout = std::chrono::ceil<std::chrono::seconds>(allowed);
  // Only a look is a poll.
  const std::string resource =
      purpose == Purpose::version ? environment.at("PODWAVE_DEVICE") + ' ' + environment.at("PODWAVE_COMPONENT") : "";
  co_await errand.begin_request(peers.local(), resource);
  io::CommandResult result = co_await peers.outside().programs.run_with(environment, words, timeout);
  errand.end_request(peers.local(), resource);
  co_return result;
}

io::Task<std::optional<std::string>> read_site_version(Errand& errand, const Device& device,
                                                       const Component& component) {
  const SiteCommand command{SiteCommand::Purpose::version, device, component,
                            environment_of_component(errand.peers().fleet(), device, component)};
  const std::string failure = fmt::format("the version command of {} failed", component.name);
  io::CommandOutput output;
  if (command.place == SiteCommand::Place::host) {
    Shell shell{errand, os_of(device)};
    output = co_await shell.run(shell.as_root(time_limited(version_timeout, command.command_line())));
  } else {
    io::CommandResult result = co_await command.run_on_controller(errand, version_timeout);
    if (!result) fail(fmt::format("{} ({})", failure, describe_unfinished(result.error())));
    output = std::move(*result);
  }
  if (output.status != 0) fail(fmt::format("{} ({})", failure, describe(output)));
  co_return version_in(output.out);
}

}  // namespace podwave::adapters::host
