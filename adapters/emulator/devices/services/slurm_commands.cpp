#include "adapters/emulator/devices/services/slurm_commands.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/services/host_list.hpp"
#include "adapters/emulator/to_number.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

constexpr auto job_states =
    words("all", "r", "running", "cg", "completing", "cf", "configuring", "s", "suspended", "st", "stopped", "pd",
          "pending", "rs", "resizing", "si", "signaling", "so", "stage_out");
constexpr auto node_states = words("drain", "down", "fail");

/// The options that `squeue` and `sinfo` share.
struct Listing {
  std::set<std::string, std::less<>> states;
  std::string format;

  /// `value_of` is given each field's letter.
  [[nodiscard]] std::string row(const std::function<std::string(char)>& value_of) const {
    std::string text;
    for (std::size_t at = 0; at < format.size(); ++at) {
      if (format[at] == '%') {
        text += value_of(format[++at]);
      } else {
        text += format[at];
      }
    }
    return text + '\n';
  }
};

/// Takes all the arguments that are left. The error is the one that is wrong, or the option that is missing.
Result<Listing, std::string> take_listing(shell::Call& call, std::span<const std::string_view> known_states,
                                          std::string_view known_fields) {
  const auto format = call.take_value("-o --format");
  const auto states = call.take_value("-t --states");
  call.take_flag("-a --all");
  if (!call.take_flag("-h --noheader")) return std::string("no -h");
  if (!call.arguments.empty()) return call.take();
  if (!format || !states) return std::string(format ? "no -t" : "no -o");
  for (std::size_t at = format->find('%'); at != std::string::npos; at = format->find('%', at + 1)) {
    if (known_fields.find((*format)[at + 1]) == std::string_view::npos) return *format;
  }
  Listing listing{.format = *format};
  for (const std::string_view state : split(*states, ',')) {
    if (std::ranges::count(known_states, lower_case(state)) == 0) return std::string(state);
    listing.states.insert(lower_case(state));
  }
  return listing;
}

/// "1-02:03:04", "2:03:04", "3:04".
std::string time_left(const Jobs::Running& job, Instant now) {
  if (!job.has_time_limit) return "UNLIMITED";
  const auto seconds = std::chrono::ceil<std::chrono::seconds>(job.ends - now).count();
  const auto minutes = seconds / 60;
  const auto hours = minutes / 60;
  if (hours >= 24) return fmt::format("{}-{:02}:{:02}:{:02}", hours / 24, hours % 24, minutes % 60, seconds % 60);
  if (hours > 0) return fmt::format("{}:{:02}:{:02}", hours, minutes % 60, seconds % 60);
  return fmt::format("{}:{:02}", minutes, seconds % 60);
}

std::optional<std::set<std::uint64_t>> jobs_on(const Nodes& nodes, std::string_view list) {
  const auto names = expand_host_list(list);
  if (!names) return {};
  std::set<std::uint64_t> ids;
  for (const std::string& name : *names) {
    const auto found = nodes.find(name);
    if (found == nodes.end()) return {};
    ids.insert(found->second->node().job);
  }
  return ids;
}

}  // namespace

int squeue(World& world, const Nodes& nodes, shell::Call& call) {
  const auto list = call.take_value("-w --nodelist");
  const auto listing = take_listing(call, job_states, "AiLN");
  if (!listing) return call.reject(1, listing.error());
  const auto wanted = list ? jobs_on(nodes, *list) : std::nullopt;
  if (list && !wanted) return call.fail(1, "squeue: error: Invalid node name " + *list);
  const auto& states = listing->states;
  if (!states.contains("all") && !states.contains("r") && !states.contains("running")) return 0;
  const auto& running = world.jobs().running();
  const auto print = [&](const auto& entry) {
    call.print(listing->row([&](char field) {
      if (field == 'L') return time_left(entry.second, world.now());
      return field == 'N' ? entry.second.nodes : std::to_string(entry.first);
    }));
  };
  if (!wanted) {
    std::ranges::for_each(running, print);
    return 0;
  }
  for (const std::uint64_t id : *wanted) {
    if (const auto found = running.find(id); found != running.end()) print(*found);
  }
  return 0;
}

int sinfo(const Nodes& nodes, shell::Call& call) {
  if (!call.take_flag("-N --Node")) return call.reject(1, "no -N");
  const auto listing = take_listing(call, node_states, "NE");
  if (!listing) return call.reject(1, listing.error());
  const bool lists_drained = listing->states.contains("drain");
  const bool lists_down = listing->states.contains("down");
  for (const auto& entry : nodes) {
    const Node& node = entry.second->node();
    if (!(node.is_drained && lists_drained) && !(node.is_down && lists_down)) continue;
    call.print(listing->row([&](char field) { return field == 'N' ? entry.second->name() : node.reason; }));
  }
  return 0;
}

int scancel(World& world, shell::Call& call) {
  if (const auto option = call.stray_option()) return call.reject(1, *option);
  if (call.arguments.empty()) return call.fail(1, "scancel: error: No job identification provided");
  std::vector<std::uint64_t> ids;
  for (const std::string& argument : call.arguments) {
    const auto id = to_number<std::uint64_t>(argument);
    if (!id) return call.fail(1, "scancel: error: Invalid job id " + argument);
    ids.push_back(*id);
  }
  for (const std::uint64_t id : ids) world.jobs().cancel(id);
  return 0;
}

}  // namespace podwave::emulator
