#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/addresses.hpp"
#include "plans/loader/coordination.hpp"
#include "plans/loader/device_table.hpp"
#include "plans/loader/document.hpp"
#include "plans/loader/fleet_site.hpp"
#include "plans/loader/label_keys.hpp"
#include "plans/loader/load.hpp"
#include "plans/unicode.hpp"

namespace podwave {
namespace loader {
namespace {

constexpr int fastest_clock = 10'000;

SiteDefaults read_defaults(const Fields& root, NamedFiles named) {
  SiteDefaults site{.credentials = Credentials{root["credentials"], nullptr, named},
                    .named = named,
                    .mirrors = Mirrors{root["mirror"], root["mirrors"]}};
  const Fields ports = root["ports"].fields(words("https", "ssh"));
  const auto read_port = [&](std::string_view key, std::uint16_t& port) {
    port = static_cast<std::uint16_t>(ports[key].whole(1, 65535).value_or(port));
  };
  read_port("https", site.endpoint.https_port);
  read_port("ssh", site.endpoint.ssh_port);
  site.endpoint.via = read_via(root["via"], site.credentials, site.endpoint.ssh_port);
  return site;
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

void read_kubernetes(const Fields& fields, NamedFiles named, Scheduler& scheduler) {
  scheduler.kubeconfig = fields["kubeconfig"].file(named).value_or("");
  scheduler.context = fields["context"].text().value_or("");
  if (!fields["kubeconfig"]) fields["context"].refuse("`context` goes only with `kubeconfig`; add that");
  scheduler.gpu_resource = fields["gpu_resource"].text().value_or(scheduler.gpu_resource);
  if (!is_word(scheduler.gpu_resource, "._-/")) {
    fields["gpu_resource"].error("`gpu_resource` takes the name of a node's resource, such as amd.com/gpu");
  }
}

Scheduler read_scheduler(const Value& entry, const SiteDefaults& site) {
  using Type = Scheduler::Type;
  const Fields fields = entry.fields(words("type", "login", "kubeconfig", "context", "gpu_resource", "command"));
  const auto type = fields.required("type").choice<Type>();
  if (!type) return {};
  const auto only_for = [&](Type owner, Words keys) {
    if (type == owner) return true;
    for (const std::string_view key : keys) {
      fields[key].refuse(fmt::format("a scheduler of type {} has no `{}`; remove it", name_of(*type), key));
    }
    return false;
  };
  Scheduler scheduler{.type = *type};
  if (only_for(Type::slurm, words("login")) && fields["login"]) {
    scheduler.login = read_login(fields["login"], site);
    scheduler.login->owner = entry.key();
  }
  if (only_for(Type::kubernetes, words("kubeconfig", "context", "gpu_resource"))) {
    read_kubernetes(fields, site.named, scheduler);
  }
  if (only_for(Type::command, words("command"))) scheduler.command = fields.required("command").command(site.named);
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

void read_pod(const Value& value, std::vector<PodEntry>& pods) {
  const Fields fields = value.fields(
      words("name", "platform", "scheduler", "labels", "state", "pin", "credentials", "via", "mirror", "devices"));
  if (!value.is(Node::Kind::map)) return;
  PodEntry pod{.whole = value,
               .name = fields.required("name"),
               .platform = fields.required("platform"),
               .scheduler = fields["scheduler"],
               .state = fields["state"],
               .credentials = fields["credentials"],
               .via = fields["via"],
               .pin = fields["pin"],
               .mirror = fields["mirror"]};
  for (const Value& label : fields["labels"].entries()) {
    check_label_key(label.key(), label.node().key_at, label.source());
    for (const Value& item : label.one_or_more()) {
      if (const auto text = item.text()) pod.labels.try_emplace({label.key(), tidy(*text)}, item);
    }
  }
  const Value devices = fields.required("devices");
  if (devices.is_empty(Node::Kind::list)) devices.error("a pod needs at least one device");
  for (const Value& device : devices.list()) pod.devices.push_back(read_device(device));
  pods.push_back(std::move(pod));
}

/// Where the endpoint or one of its bastions is, if that is not loopback.
std::optional<std::string> place_outside_lab(const std::optional<Endpoint>& endpoint) {
  const auto is_outside = [](const std::string& host) { return !host.empty() && !is_loopback(host); };
  if (!endpoint) return std::nullopt;
  if (is_outside(endpoint->host)) return "is at " + endpoint->host;
  if (!endpoint->via) return std::nullopt;
  const Via& via = *endpoint->via;
  for (const std::string& bastion : {via.jump.host, via.proxy.empty() ? "" : host_of_url(via.proxy)}) {
    if (is_outside(bastion)) return "is reached through " + bastion;
  }
  return std::nullopt;
}

/// The first address in the fleet that may be a real machine's.
std::optional<std::string> first_outside_lab(const Fleet& fleet) {
  for (const auto& [name, scheduler] : fleet.schedulers) {
    if (const auto place = place_outside_lab(scheduler.login)) return fmt::format("the scheduler {} {}", name, *place);
  }
  for (const Device& device : fleet.devices()) {
    for (const auto* endpoint : {&device.bmc, &device.os}) {
      if (const auto place = place_outside_lab(*endpoint)) return fmt::format("{} {}", device.name, *place);
    }
  }
  return std::nullopt;
}

ClockRate read_clock(const Value& value, const Fleet& fleet) {
  const Fields fields = value.fields(words("speed", "epoch"));
  ClockRate clock{.speed = fields.required("speed").whole(1, fastest_clock).value_or(1)};
  const Value epoch = clock.speed > 1 ? fields.required("epoch") : fields["epoch"];
  if (const auto text = epoch.text()) {
    if (const auto instant = parse_exact_instant(*text)) {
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

void check_areas(const Value& workers_by, const Fleet& fleet) {
  const auto is_key = [&](const Label& label) { return equal_ignoring_case(label.key, workers_by.written()); };
  bool is_used = fleet.pods().empty();
  for (const Pod& pod : fleet.pods()) {
    const auto values = std::ranges::count_if(pod.labels, is_key);
    is_used |= values > 0;
    if (values > 1)
      return workers_by.error(
          fmt::format("{} has several values of that label, and can have one worker only", pod.name));
  }
  if (!is_used)
    workers_by.error(fmt::format("no pod has the label {}; add it to the pods, or name another", workers_by.written()));
}

/// `table_bytes`, if given, stand for those of the file that `devices_from` names.
Fleet read_fleet(Document& document, std::optional<std::string_view> table_bytes, const Profiles& profiles,
                 NamedFiles named, Problems& problems, std::vector<std::filesystem::path>* files = nullptr) {
  const Fields root = document.root().fields(words("format", "name", "credentials", "trust", "ports", "schedulers",
                                                   "pods", "devices_from", "clock", "via", "mirror", "mirrors", "hooks",
                                                   "notify", "prometheus", "images", "database", "workers_by"));
  const std::string workers_by = read_coordination(root["database"], root["workers_by"]).workers_by;
  // Each host then has only some of the secrets, and a worker checks its own.
  const SiteDefaults site = read_defaults(root, workers_by.empty() ? named : NamedFiles::unchecked);
  Fleet fleet;
  fleet.name = tidy(root["name"].text().value_or(document.source().folder().filename().string()));
  fleet.trust = read_site_trust(root["trust"], named);
  fleet.images = read_images(root["images"], named);
  read_schedulers(root, site, fleet);
  fleet.hooks = read_hooks(root["hooks"], named);
  fleet.notify = read_recipients(root["notify"], named);
  fleet.prometheus = read_prometheus(root["prometheus"], named);

  FleetBuilder builder{fleet, profiles, site};
  std::vector<PodEntry> pods;
  for (const Value& pod : root["pods"].list()) read_pod(pod, pods);
  builder.add(pods);
  if (const auto table_file = root["devices_from"].file(table_bytes ? NamedFiles::unchecked : NamedFiles::must_exist)) {
    DeviceTable table{document.source().name_for(*table_file), table_bytes, problems};
    builder.add(table.pods());
    if (files != nullptr) files->push_back(document.source().name_for(*table_file));
  }
  site.mirrors.warn_of_unknown_labels(fleet);
  if (!workers_by.empty()) check_areas(root["workers_by"], fleet);
  fleet.clock = read_clock(root["clock"], fleet);

  const Value list = root["pods"] ? root["pods"] : root["devices_from"];
  if (!list) {
    root.lacks("the fleet has no `pods`; list them, or name a CSV file in `devices_from`");
  } else if (fleet.pods().empty() && !has_errors(problems)) {
    list.warning("the fleet has no pods yet; list them under `pods`, or in a CSV file named by `devices_from`");
  }
  return fleet;
}

}  // namespace
}  // namespace loader

Fleet load_fleet(const std::filesystem::path& file, const Profiles& profiles, NamedFiles named, Problems& problems) {
  loader::Document document{file, problems};
  return loader::read_fleet(document, std::nullopt, profiles, named, problems);
}

Fleet load_fleet(const std::filesystem::path& file, const Profiles& profiles, NamedFiles named, Problems& problems,
                 std::vector<std::filesystem::path>& files) {
  loader::Document document{file, problems};
  files = {file};
  return loader::read_fleet(document, std::nullopt, profiles, named, problems, &files);
}

Fleet load_fleet_draft(const std::filesystem::path& file, std::string_view fleet_text, std::string_view table_text,
                       const Profiles& profiles, Problems& problems) {
  loader::Document document{fleet_text, file.string(), problems};
  return loader::read_fleet(document, table_text, profiles, NamedFiles::unchecked, problems);
}

}  // namespace podwave
