#include "cli/web/fleet_map.hpp"

#include "cli/render/progress_view.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli::web {
namespace {

/// States that look alike. The words are classes of the style sheet.
enum class Look { done, updating, draining, staging, waiting, returning, returned, failed, skipped, held, idle };
constexpr auto enum_names(Look /*tag*/) {
  return words("done", "updating", "draining", "staging", "waiting", "returning", "returned", "failed", "skipped",
               "held", "idle");
}
constexpr auto signs = words("✓", "►", "▼", "○", "·", "◄", "←", "✕", "–", "‖", "\u00a0");
constexpr auto meanings =
    words("done", "being worked on", "draining", "staging or staged", "waiting", "going back", "rolled back",
          "quarantined or unhealthy", "skipped or not started", "held, stopped or in repair", "in no current rollout");

Look look_of(PodState state) {
  using enum PodState;
  if (is_success(state)) return Look::done;
  if (state == updating) return Look::updating;
  if (state == draining) return Look::draining;
  if (state == staging || state == staged) return Look::staging;
  if (state == recalled || state == rolling_back) return Look::returning;
  if (state == rolled_back) return Look::returned;
  if (state == quarantined || state == unhealthy) return Look::failed;
  return state == skipped || state == not_started ? Look::skipped : Look::waiting;
}

struct Square {
  Look look = Look::idle;
  std::string words{meanings.back()};
  bool has_device_out = false;
  bool is_in_progress = false;
};

/// So that p2 comes before p10.
struct ShorterFirst {
  bool operator()(const std::string& left, const std::string& right) const {
    return left.size() != right.size() ? left.size() < right.size() : left < right;
  }
};
using Squares = std::map<std::string, Square, ShorterFirst>;

void add_rollouts(Squares& squares, std::span<const RolloutSnapshot> rollouts, MapOf scope) {
  for (const RolloutSnapshot& rollout : rollouts) {
    for (const PodRecord& pod : rollout.pods) {
      const std::string& name = rollout.record.plan->pods[pod.position].name;
      // A controller keeps a pod that it is working on, whatever the fleet file now says.
      if (scope == MapOf::fleet && !squares.contains(name) && rollout.record.ended) continue;
      // Of several rollouts, the one that has the pod in hand, or else the latest.
      Square& square = squares[name];
      if (square.is_in_progress) continue;
      square = {look_of(pod.state), words_for(pod.state), scope != MapOf::fleet && pod.devices_quarantined > 0,
                !is_final(pod.state) && pod.state != PodState::pending};
      if (rollouts.size() > 1) square.words += " in rollout " + rollout.record.name;
    }
  }
}

void add_what_is_kept_out(Squares& squares, db::History& history) {
  for (const auto& [name, pod] : history.pods()) {
    if (pod.state == HardwareState::repair && squares.contains(name)) squares[name] = {Look::held, "in repair"};
  }
  for (const db::KeptOut& entry : history.restraints()) {
    const auto square = squares.find(entry.pod);
    if (square == squares.end()) continue;
    const bool is_stopped = entry.restraint == Restraint::Kind::stop;
    // A held pod that is half-way finishes.
    if (is_stopped || !square->second.is_in_progress) square->second.look = Look::held;
    square->second.words += is_stopped ? ", stopped" : ", held";
  }
  for (const db::KeptOut& entry : history.quarantines()) {
    const auto square = squares.find(entry.pod);
    if (square == squares.end()) continue;
    if (!entry.device.empty()) square->second.has_device_out = true;
    if (entry.device.empty() && !square->second.is_in_progress) square->second = {Look::failed, "quarantined"};
  }
}

std::string_view sign_of(Look look) {
  return signs.at(static_cast<std::size_t>(look));
}

Html key_to(const Squares& squares) {
  std::map<Look, std::size_t> counts;
  std::size_t marked = 0;
  for (const auto& [name, square] : squares) {
    ++counts[square.look];
    marked += square.has_device_out ? 1 : 0;
  }
  Html key{R"(<ul class="key">)"};
  for (const auto& [look, count] : counts) {
    key.add(R"(<li><span class="pod {}">{}</span>{} {}</li>)", name_of(look), sign_of(look), with_commas(count),
            meanings.at(static_cast<std::size_t>(look)));
  }
  if (marked > 0)
    key.add(R"(<li><span class="pod idle marked">&nbsp;</span>{} with a device in quarantine</li>)",
            with_commas(marked));
  return key.add("</ul>");
}

}  // namespace

Html fleet_map(db::History& history, std::span<const RolloutSnapshot> rollouts, const std::string& label_key,
               MapOf scope) {
  constexpr std::size_t most_with_names = 96;
  Squares squares;
  for (const auto& [name, pod] : history.pods()) {
    if (scope == MapOf::fleet && !pod.dropped && pod.state != HardwareState::absent) squares[name];
  }
  add_rollouts(squares, rollouts, scope);
  if (scope == MapOf::fleet) add_what_is_kept_out(squares, history);

  const bool is_dense = squares.size() > most_with_names;
  std::map<std::string, std::pair<Html, std::size_t>> groups;
  for (const auto& [name, square] : squares) {
    const auto listed = history.pods().find(name);
    auto& [pods, count] = groups[listed == history.pods().end() ? "" : listed->second.label(label_key)];
    pods.add(R"(<a class="pod {0}{1}" href="{2}{3}" title="{3}: {4}{5}" aria-label="{3}: {4}{5}">{6}</a>)",
             name_of(square.look), square.has_device_out ? " marked" : "",
             scope == MapOf::rollout_in_file ? "#pod-" : "/pods/", name, square.words,
             square.has_device_out ? "; a device is in quarantine" : "",
             is_dense ? Html{"{}", sign_of(square.look)} : Html{"{} {}", sign_of(square.look), name});
    ++count;
  }
  Html map = key_to(squares).add(R"(<div class="map{}">)", is_dense ? " dense" : "");
  for (const auto& [value, group] : groups) {
    const std::string title = value.empty() ? "no " + label_key : fmt::format("{} {}", label_key, value);
    map.add(R"(<div><h3>{} <span>{}</span></h3><div class="pods">{}</div></div>)",
            value.empty() && groups.size() == 1 ? "" : title, count_of(group.second, "pod"), group.first);
  }
  return map.add("</div>");
}

}  // namespace podwave::cli::web
