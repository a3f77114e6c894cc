#include "adapters/sonic/tray.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/versions.hpp"
#include "adapters/host/quoting.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::sonic {
namespace {

std::string look_script() {
  return fmt::format("{0} && sonic-installer list && if [ -f {1} ]; then cat {1}; fi", host::boot_id_command,
                     unfinished_note);
}

std::optional<Boot> parse_boot(const io::CommandOutput& output) {
  auto images = parse_images(output.out);
  if (output.status != 0 || !images) return std::nullopt;
  const auto lines = split(output.out, '\n');
  Boot boot{.id = std::string{trim(lines.front())}, .images = std::move(*images)};
  for (const std::string_view line : lines) {
    if (line.starts_with(unfinished_label)) boot.unfinished = trim(line.substr(unfinished_label.size()));
  }
  return boot;
}

}  // namespace

std::string Tray::script(std::string_view text) const {
  return shell.as_root("sh -c " + host::quote(text));
}

io::Task<Boot> Tray::boot() {
  const io::CommandOutput output = co_await shell.run(script(look_script()));
  auto found = parse_boot(output);
  if (!found) refuse(fmt::format("cannot list its images, which needs root ({})", host::describe(output)));
  co_return std::move(*found);
}

io::Task<std::optional<Boot>> Tray::glance_at_boot() {
  const host::Output output = co_await shell.try_run(script(look_script()));
  if (!output) co_return std::nullopt;
  co_return parse_boot(*output);
}

io::Task<Ports> Tray::glance_at_ports() {
  const host::Output output = co_await shell.try_run("show interfaces status");
  if (!output || output->status != 0) co_return Ports();
  co_return parse_ports(output->out);
}

io::Task<> Tray::pin(Boot seen, std::string image) {
  std::string trouble;
  // A choice for one boot outranks the default, and can only be replaced.
  for (const std::string_view verb : words("set-default", "set-next-boot")) {
    const io::CommandOutput output = co_await shell.run(
        script(fmt::format("{}{} && sonic-installer list", only_during(seen), installer(verb, image))));
    const auto images = parse_images(output.out);
    if (images && images->next == image) co_return;
    trouble = images ? "it would boot " + images->next : host::describe(output);
    if (!images) break;
  }
  fail(fmt::format("{} could not be made the default: {}", image, trouble));
}

std::string only_during(const Boot& boot) {
  return fmt::format(
      "read -r boot </proc/sys/kernel/random/boot_id; "
      "if [ \"$boot\" != {} ]; then echo it has restarted meanwhile >&2; exit 1; fi; ",
      host::quote(boot.id));
}

std::string installer(std::string_view verb, std::string_view image) {
  return fmt::format("sonic-installer {} {}", verb, host::quote(image));
}

bool is_wanted(const Action& action, std::string_view image) {
  return belong_to(in_all_spellings(action.component->inventory_id, version_in(image)), *action.target);
}

std::string wanted_image(const Action& action, const Images& images) {
  if (is_wanted(action, images.current)) return images.current;
  const auto found =
      std::ranges::find_if(images.available, [&](const std::string& image) { return is_wanted(action, image); });
  return found == images.available.end() ? "" : *found;
}

std::vector<const Device*> switch_trays_of(const Fleet& fleet, PodId pod) {
  std::vector<const Device*> trays;
  for (const DeviceId id : fleet[pod].devices) {
    if (fleet[id].role == Role::switch_tray && fleet[id].state != HardwareState::absent) trays.push_back(&fleet[id]);
  }
  return trays;
}

std::vector<const Device*> neighbours_of(const Fleet& fleet, const Device& tray) {
  std::vector<const Device*> trays = switch_trays_of(fleet, tray.pod);
  std::erase(trays, &tray);
  return trays;
}

}  // namespace podwave::adapters::sonic
