#include <fmt/core.h>

#include "plans/loader/device_table.hpp"
#include "plans/loader/document.hpp"

namespace podwave {
namespace loader {
namespace {

constexpr int fastest_clock = 10'000;

SiteDefaults read_defaults(const Fields& root, NamedFiles named) {
  SiteDefaults site{.credentials = Credentials{root["credentials"], nullptr, named}, .named = named};
  const Fields ports = root["ports"].fields(words("https", "ssh"));
  const auto read_port = [&](std::string_view key, std::uint16_t& port) {
    port = static_cast<std::uint16_t>(ports[key].whole(1, 65535).value_or(port));
  };
  read_port("https", site.endpoint.https_port);
  read_port("ssh", site.endpoint.ssh_port);
  return site;
}

Trust read_trust(const Value& value, NamedFiles named) {
  const Fields trust = value.fields(words("ca_file", "known_hosts"));
  return {.ca_file = trust["ca_file"].file(named).value_or(""),
          .known_hosts = trust["known_hosts"].file(named).value_or("")};
}

/// Has an empty host if the address is wrong.
Endpoint read_login(const Value& value, const SiteDefaults& site) {
  Endpoint login = site.endpoint;
  const auto addresses = read_addresses(value);
  if (addresses.size() > 1) value.error("`login` takes one host, not a range");
  if (!addresses.empty()) {
    login.host = addresses.front().host;
    login.ssh_port = addresses.front().port.value_or(login.ssh_port);
  }
  if (const Credentials::Entry* entry = site.credentials.find_for_scheduler()) {
    login.credential = entry->credential;
  } else if (!site.credentials.is_doubtful()) {
    value.error("no credential fits this address; add `scheduler` or `os` under `credentials`");
  }
  return login;
}

Scheduler read_scheduler(const Value& entry, const SiteDefaults& site) {
  const Fields fields = entry.fields(words("type", "login"));
  const auto type = fields.required("type").choice<Scheduler::Type>();
  Scheduler scheduler{.type = type.value_or(Scheduler::Type::none)};
  if (type == Scheduler::Type::none) {
    fields["login"].refuse("a scheduler of type none has no `login`; remove it");
  } else if (fields["login"]) {
    scheduler.login = read_login(fields["login"], site);
  }
  return scheduler;
}

void read_schedulers(const Fields& root, const SiteDefaults& site, Fleet& fleet) {
  if (!root["schedulers"]) {
    root.lacks("`schedulers` is missing; add `schedulers: {main: {type: slurm}}`, or type none if no jobs run here");
  }
  for (const Value& entry : root["schedulers"].some_entries()) {
    entry.check_key_is_name();
    fleet.schedulers.emplace(entry.key(), read_scheduler(entry, site));
  }
}

DeviceEntry read_device(const Value& value) {
  const Fields fields =
      value.fields(words("role", "name", "bmc", "os", "rack", "node", "serial", "state", "credentials"));
  if (!fields["bmc"] && !fields["os"]) fields.lacks(no_address);
  return {.name = fields.required("name"),
          .role = fields.required("role"),
          .rack = fields["rack"],
          .node = fields["node"],
          .serial = fields["serial"],
          .state = fields["state"],
          .bmc = fields["bmc"],
          .os = fields["os"],
          .credentials = fields["credentials"]};
}

void read_pod(const Value& value, FleetBuilder& builder) {
  const Fields fields =
      value.fields(words("name", "platform", "scheduler", "labels", "state", "credentials", "devices"));
  if (!value.is(Node::Kind::map)) return;
  PodEntry pod{.whole = value,
               .name = fields.required("name"),
               .platform = fields.required("platform"),
               .scheduler = fields["scheduler"],
               .state = fields["state"],
               .credentials = fields["credentials"]};
  for (const Value& label : fields["labels"].entries()) {
    label.check_key_is_name();
    for (const Value& item : label.one_or_more()) {
      if (auto text = item.text()) pod.labels.insert({label.key(), std::move(*text)});
    }
  }
  const Value devices = fields.required("devices");
  if (devices.is_empty(Node::Kind::list)) devices.error("a pod needs at least one device");
  for (const Value& device : devices.list()) pod.devices.push_back(read_device(device));
  builder.add(pod);
}

/// The first thing in the fleet that may be real hardware or a real scheduler.
std::optional<std::string> first_outside_lab(const Fleet& fleet) {
  const auto is_outside = [](const std::optional<Endpoint>& endpoint) {
    return endpoint && !endpoint->host.empty() && !is_loopback(endpoint->host);
  };
  for (const auto& [name, scheduler] : fleet.schedulers) {
    if (is_outside(scheduler.login)) return fmt::format("the scheduler {} is at {}", name, scheduler.login->host);
    if (scheduler.type == Scheduler::Type::slurm && !scheduler.login) {
      return fmt::format("the scheduler {} has no `login`, so it is this machine's own", name);
    }
  }
  for (const Device& device : fleet.devices()) {
    for (const auto* endpoint : {&device.bmc, &device.os}) {
      if (is_outside(*endpoint)) return fmt::format("{} is at {}", device.name, (*endpoint)->host);
    }
  }
  return std::nullopt;
}

ClockRate read_clock(const Value& value, const Fleet& fleet) {
  const Fields fields = value.fields(words("speed", "epoch"));
  ClockRate clock{.speed = fields.required("speed").whole(1, fastest_clock).value_or(1)};
  const Value epoch = clock.speed > 1 ? fields.required("epoch") : fields["epoch"];
  if (const auto text = epoch.text()) {
    const auto instant = parse_instant(*text);
    if (instant && format_instant(*instant) == *text) {
      clock.epoch = *instant;
    } else {
      epoch.error(fmt::format("`epoch` takes a time in UTC such as 2026-03-01T12:00:00Z, not `{}`", *text));
    }
  }
  if (const auto outside = clock.speed > 1 ? first_outside_lab(fleet) : std::nullopt) {
    fields["speed"].error(fmt::format(
        "a faster clock cuts every wait short, so it is only for labs in which every address is a literal loopback "
        "address, but {}; remove `clock`",
        *outside));
  }
  return clock;
}

}  // namespace
}  // namespace loader

Fleet load_fleet(const std::filesystem::path& file, const Profiles& profiles, NamedFiles named, Problems& problems) {
  using namespace loader;
  Document document{file, problems};
  const Fields root = document.root().fields(
      words("format", "name", "credentials", "trust", "ports", "schedulers", "pods", "devices_from", "clock"));
  const SiteDefaults site = read_defaults(root, named);
  Fleet fleet;
  fleet.name = root["name"].name().value_or(document.source().folder().filename().string());
  fleet.trust = read_trust(root["trust"], named);
  read_schedulers(root, site, fleet);

  FleetBuilder builder{fleet, profiles, site};
  for (const Value& pod : root["pods"].list()) read_pod(pod, builder);
  if (const auto table_file = root["devices_from"].file(NamedFiles::must_exist)) {
    DeviceTable table{document.source().name_for(*table_file), problems};
    for (const PodEntry& pod : table.pods()) builder.add(pod);
  }
  fleet.clock = read_clock(root["clock"], fleet);

  const Value list = root["pods"] ? root["pods"] : root["devices_from"];
  if (!list) {
    root.lacks("the fleet has no `pods`; list them, or name a CSV file in `devices_from`");
  } else if (fleet.pods().empty() && !has_errors(problems)) {
    list.warning("the fleet has no pods yet; list them under `pods`, or in a CSV file named by `devices_from`");
  }
  return fleet;
}

}  // namespace podwave
