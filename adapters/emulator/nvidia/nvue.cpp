// A switch tray's REST interface.
#include <fmt/core.h>

#include "adapters/emulator/nvidia/nvlink_domain.hpp"
#include "adapters/emulator/nvidia/switch_tray.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

using MaybeBody = std::optional<std::string>;
using Steps = std::vector<std::string_view>;

Reply problem(int status, std::string_view detail) {
  return {status, fmt::format(R"({{"status":{},"detail":{}}})", status, json_string(detail))};
}

/// The component that installing under a firmware's name updates.
std::optional<Component> installed_as(std::string_view name) {
  if (name == "BMC") return Component::switch_bmc;
  if (name == "BIOS") return Component::switch_bios;
  if (name == "CPLD1") return Component::switch_cpld;
  return {};
}

std::string files_of(SwitchTray& tray, std::optional<Component> component) {
  if (!component) return "{}";
  const std::string folder = SwitchTray::folder_of(*component);
  std::string files;
  for (const std::string& name : tray.machine().files().names_in(folder)) {
    add_item(files,
             fmt::format(R"({}:{{"path":{}}})", json_string(name), json_string(fmt::format("{}/{}", folder, name))));
  }
  return "{" + files + "}";
}

std::string firmware_entry(const SwitchTray& tray, std::size_t item) {
  return fmt::format(R"({{"actual-firmware":{},"fw-source":"default"{}}})", json_string(tray.running(item).version),
                     nvos_name_of(tray.items()[item].id) == "ASIC" ? R"(,"auto-update":"enabled")" : "");
}

MaybeBody firmware(SwitchTray& tray, const Steps& steps) {
  if (steps.empty()) {
    std::string entries;
    for (std::size_t item = 0; item < tray.items().size(); ++item) {
      const std::string_view id = nvos_name_of(tray.items()[item].id);
      if (!id.empty()) add_item(entries, fmt::format(R"("{}":{})", id, firmware_entry(tray, item)));
    }
    return "{" + entries + "}";
  }
  auto item = tray.position_of(steps[0]);
  if (!item) item = tray.position_of(bmc_name_of(steps[0]));
  if (!item || nvos_name_of(tray.items()[*item].id) != steps[0]) return {};
  if (steps.size() == 1) return firmware_entry(tray, *item);
  if (steps.size() == 2 && steps[1] == "files") return files_of(tray, installed_as(steps[0]));
  return {};
}

std::string action_entry(const SwitchTray::Action& action) {
  const std::string status = json_string(action.status);
  const bool has_failed = action.state == SwitchTray::Action::State::action_error;
  return fmt::format(
      R"({{"state":"{0}","status":{1},"detail":{1},"issue":[{2}],"percentage":"","timeout":1800,"http_status":{3}}})",
      name_of(action.state), status, has_failed ? fmt::format(R"({{"severity":"ERROR","message":{}}})", status) : "",
      has_failed ? 400 : 200);
}

MaybeBody actions(const SwitchTray& tray, const Steps& steps) {
  std::string entries;
  for (std::size_t number = 1; number <= tray.actions().size(); ++number) {
    const SwitchTray::Action& action = tray.actions()[number - 1];
    if (steps.empty()) add_item(entries, fmt::format(R"("{}":{})", number, action_entry(action)));
    if (steps.size() == 1 && steps[0] == std::to_string(number)) return action_entry(action);
  }
  if (!steps.empty()) return {};
  return "{" + entries + "}";
}

std::string cluster_apps(const SwitchTray& tray) {
  if (!tray.runs_fabric_controller()) return "{}";
  const bool is_configured = NvlinkDomain::of(tray.pod()).configuration().has_value();
  return fmt::format(R"({{"nmx-controller":{{"status":"{}","addition-info":"CONTROL_PLANE_STATE_{}"}}}})",
                     is_configured ? "ok" : "not ok", is_configured ? "CONFIGURED" : "UNCONFIGURED");
}

/// The steps of the path below `folder`, if it is there.
std::optional<Steps> below(const Request& request, std::string_view folder) {
  const auto rest = request.after(folder);
  if (!rest || (!rest->empty() && !rest->starts_with('/'))) return {};
  return rest->empty() ? Steps() : split(rest->substr(1), '/');
}

MaybeBody read(SwitchTray& tray, const Request& request) {
  if (const auto steps = below(request, "/nvue_v1/platform/firmware")) return firmware(tray, *steps);
  if (const auto steps = below(request, "/nvue_v1/action")) return actions(tray, *steps);
  const auto path = request.after("/nvue_v1/");
  const auto build_in = [&tray](int partition) { return json_string("nvos-" + tray.version_in(partition)); };
  if (path == "system") {
    return fmt::format(R"({{"hostname":{},"status":"System is {}","health":"OK","uptime":{}}})",
                       json_string(tray.name()), tray.has_failed_to_start() ? "not ready (failed)" : "ready",
                       (tray.now() - tray.up_since()) / std::chrono::seconds(1));
  }
  if (path == "system/image") {
    return fmt::format(
        R"({{"current":"{}","next":"{}","partition1":{{"build-id":{}}},"partition2":{{"build-id":{}}}}})",
        tray.current_partition(), tray.next_partition(), build_in(1), build_in(2));
  }
  if (path == "system/image/files") return files_of(tray, Component::switch_os);
  if (path == "platform")
    return fmt::format(R"({{"product-name":"{}","serial-number":"{}"}})",
                       tray.takes_one_package() ? "N6100_LD" : "N5110_LD", tray.serial());
  if (path == "cluster")
    return fmt::format(R"({{"state":"{}"}})", tray.runs_fabric_controller() ? "enabled" : "disabled");
  if (path == "cluster/apps") return cluster_apps(tray);
  if (path == "revision/applied")
    return tray.are_settings_saved() ? R"({"state":"applied_and_saved"})" : R"({"state":"applied"})";
  return {};
}

Reply act(SwitchTray& tray, const Request& request) {
  const auto starts = [&](std::string_view action) {
    return string_at(request.body, fmt::format("/{}/state", action)) == "start";
  };
  const auto started = [](std::size_t number) { return Reply{201, std::to_string(number)}; };
  if (request.path == "/nvue_v1/system" && (starts("@power-cycle") || starts("@reboot")))
    return started(tray.restart());
  if (request.path == "/nvue_v1/platform/firmware" && starts("@fetch") && tray.takes_one_package()) {
    constexpr std::string_view scheme = "file://";
    const std::string url = string_at(request.body, "/@fetch/parameters/remote-url").value_or("");
    if (url.starts_with(scheme)) return started(tray.fetch(url.substr(scheme.size())));
  }
  if (const auto url = string_at(request.body, "/@fetch/parameters/remote-url"); url && starts("@fetch")) {
    if (request.path == "/nvue_v1/system/image") return started(tray.download(Component::switch_os, *url));
    const auto component = installed_as(request.after("/nvue_v1/platform/firmware/").value_or(""));
    if (component) return started(tray.download(*component, *url));
  }
  if (starts("@install")) {
    const auto os = below(request, "/nvue_v1/system/image/files");
    if (os && os->size() == 1) {
      const bool restarts = string_at(request.body, "/@install/parameters/reboot") != "no";
      return started(tray.install(Component::switch_os, std::string(os->front()), restarts));
    }
    const auto steps = below(request, "/nvue_v1/platform/firmware").value_or(Steps());
    if (steps.size() == 2 && steps[0] == "files" && tray.takes_one_package()) {
      return started(tray.install(Component::switch_firmware, std::string(steps[1]), false));
    }
    if (steps.size() == 3 && steps[1] == "files" && installed_as(steps[0])) {
      return started(tray.install(*installed_as(steps[0]), std::string(steps[2]), false));
    }
  }
  return problem(400, "The action is not valid for this resource.");
}

}  // namespace

std::optional<Reply> SwitchTray::answer(const Request& request) {
  if (!request.is_logged_in) return problem(401, "Authorization is required.");
  if (request.method == "POST") return act(*this, request);
  if (request.is_get()) {
    if (auto body = read(*this, request)) return Reply{.body = std::move(*body)};
    return problem(404, "The requested item does not exist.");
  }
  if (request.method != "PATCH" || request.path != "/nvue_v1/revision/applied") {
    return problem(405, "The method is not allowed.");
  }
  if (string_at(request.body, "/state") != "save") return problem(400, "The applied revision can only be saved.");
  save_settings();
  return Reply{.body = R"({"state":"save","transition":{"issue":{},"progress":""}})"};
}

}  // namespace podwave::emulator
