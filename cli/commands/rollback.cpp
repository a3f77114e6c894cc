#include <algorithm>

#include <fmt/core.h>

#include "adapters/images/uses.hpp"
#include "cli/app/asking.hpp"
#include "cli/app/conductor.hpp"
#include "cli/app/mirrors.hpp"
#include "cli/app/package_fit.hpp"
#include "cli/app/plan_images.hpp"
#include "cli/app/planning.hpp"
#include "cli/app/pod_bounds.hpp"
#include "cli/campus/shared_images.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/layout.hpp"
#include "cli/render/plan_view.hpp"
#include "db/baselines.hpp"
#include "plans/bans.hpp"
#include "plans/base/text.hpp"
#include "plans/rules.hpp"

namespace podwave::cli {
namespace {

/// A rollout goes on while mirrors are asked, so one that is slow or silent must not put off its halt for long.
constexpr std::chrono::seconds patience_before_halt{10};

/// A rollout, and those of its pods that are to go back.
struct Choice {
  RolloutSnapshot rollout;
  std::vector<std::size_t> positions;

  [[nodiscard]] const Plan& plan() const { return *rollout.record.plan; }
  [[nodiscard]] std::vector<PodId> pods(const Fleet& fleet) const {
    std::vector<PodId> ids;
    ids.reserve(positions.size());
    for (const std::size_t position : positions) ids.push_back(fleet.find_pod(plan().pods[position].name).value());
    return ids;
  }
};

bool is_going_back(PodState state) {
  return state == PodState::updating || state == PodState::recalled || state == PodState::rolling_back;
}

Choice choose_in(RolloutSnapshot rollout, const Fleet& fleet, const std::vector<PodId>& selected) {
  Choice choice{std::move(rollout)};
  for (const PodRecord& pod : choice.rollout.pods) {
    const auto id = fleet.find_pod(choice.plan().pods[pod.position].name);
    if (id && std::ranges::binary_search(selected, *id) && (pod.state == PodState::updated || is_going_back(pod.state)))
      choice.positions.push_back(pod.position);
  }
  return choice;
}

/// Unless one is named, the latest update that has touched any of the pods. It is never an older one, so that asking
/// twice does not go back twice.
Choice choose(Site& site, const RollbackOptions& options) {
  const std::vector<PodId> selected = select_pods(site.fleet(), options.selector);
  if (!options.rollout.empty()) {
    Choice named = choose_in(site.rollouts(options.rollout).front(), site.fleet(), selected);
    if (named.plan().is_update()) return named;
    throw InputError{
        fmt::format("rollout {} is no update, so it cannot be taken back; name a release with --to", options.rollout)};
  }
  auto listings = site.has_history() ? site.database().rollouts() : std::vector<db::RolloutListing>{};
  std::ranges::reverse(listings);
  for (const db::RolloutListing& listing : listings) {
    auto rollout = site.database().rollout(listing.id);
    if (!rollout || !rollout->record.plan->is_update()) continue;
    const auto was_touched = [&](const PodRecord& pod) {
      const auto id = site.fleet().find_pod(rollout->record.plan->pods[pod.position].name);
      return pod.touched && id && std::ranges::binary_search(selected, *id);
    };
    if (options.all || std::ranges::any_of(rollout->pods, was_touched))
      return choose_in(std::move(*rollout), site.fleet(), selected);
  }
  throw InputError{"no rollout has updated these pods; to take them to a release, name it with --to"};
}

/// Says what would go back, and throws if an image is not there, or a mirror has another in its place.
void preview(const Site& site, const Choice& choice, bool halts, const Console& console) {
  const Plan& plan = choice.plan();
  std::map<ChangeId, std::size_t> devices;
  std::vector<std::string> names;
  NamesByText dead_ends;
  NamesByText banned;
  MirrorFiles mirrored{site.fleet()};
  const Policy policy = load_site_policy({});
  for (const std::size_t position : choice.positions) {
    const PlannedPod& pod = plan.pods[position];
    const auto& replanned = choice.rollout.pods[position].replanned;
    std::set<std::string> stuck;
    std::set<const Target*> ways_back;
    std::optional<std::string> ban;
    for (const PlannedDevice& device : pod.devices) {
      const auto found = replanned.find(device.name);
      for (const ChangeId change : found == replanned.end() ? device.changes : found->second) {
        const Target* way_back = plan.way_back_of(change);
        if (way_back == nullptr) stuck.insert(plan.target_of(change).component);
        if (!ban && way_back != nullptr) ban = why_banned(policy, *way_back);
        if (way_back != nullptr) ways_back.insert(way_back);
        ++devices[change];
      }
    }
    for (const Target* way_back : ways_back) mirrored.add(plan, pod, *way_back);
    names.push_back(pod.name);
    if (!stuck.empty()) dead_ends.add("no way back for " + join(std::vector(stuck.begin(), stuck.end())), pod.name);
    if (stuck.empty() && ban) banned.add(*ban, pod.name);
  }
  if (!banned.empty()) {
    throw InputError{
        as_message("nothing was done, as these pods would go back to a banned version:", banned.lines(Tone::plain),
                   "Select other pods, or name a release with --to. To only halt a rollout: podwave abort")};
  }
  Table table;
  table.add({"Platform", "Component", "Devices", "From", "Back to"});
  std::vector<Target> images;
  for (const auto& [change, count] : devices) {
    const Target* way_back = plan.way_back_of(change);
    if (way_back == nullptr) continue;
    images.push_back(*way_back);
    table.add({way_back->platform, way_back->component, with_commas(count),
               plan.target_of(change).wanted_versions().front(),
               fmt::format("{} ({})", way_back->wanted_versions().front(), way_back->release)});
  }
  require_images(site, images, console);
  share_images(site_database(), images_of(images), console);
  try {
    mirrored.check(console, halts ? std::optional{patience_before_halt} : std::nullopt);
  } catch (const std::runtime_error&) {
    if (halts) console.say("The rollout is not halted. To only halt it: podwave abort", Tone::warning);
    throw;
  }
  const std::string& name = choice.rollout.record.name;
  if (!names.empty()) {
    console.say(
        fmt::format("Taking back rollout {} on {}: {}", name, count_of(names.size(), "pod"), brief_names(names)),
        Tone::strong);
    console.say(table.lines());
    console.say("They are drained as far as these components need, within the rollout's limits, and validated.");
  }
  if (dead_ends.empty()) return;
  console.say("These stay as they are, or if half-way end in quarantine; for them, name a release with --to:",
              Tone::warning);
  console.say(dead_ends.lines(Tone::warning));
}

ExitCode exit_code_after(const Choice& choice, const RolloutSnapshot& rollout) {
  const auto any_is = [&](auto is_so) {
    return std::ranges::any_of(choice.positions, [&](std::size_t position) { return is_so(rollout.pods[position]); });
  };
  if (any_is([](const PodRecord& pod) { return is_going_back(pod.state); })) return ExitCode::halted;
  const auto is_amiss = [&](const PodRecord& pod) {
    return (pod.touched && pod.state != PodState::rolled_back) ||
           pod.devices_quarantined > choice.rollout.pods[pod.position].devices_quarantined;
  };
  return any_is(is_amiss) ? ExitCode::exceptions : ExitCode::done;
}

ExitCode take_back(Site& site, const RollbackOptions& options, const Console& console) {
  if (!options.policy.empty())
    throw InputError{"--policy goes only with --to; a rollout goes back under its own policy"};
  const Choice choice = choose(site, options);
  const RolloutRecord& record = choice.rollout.record;
  const bool halts = options.all && !record.ended;
  if (choice.positions.empty() && !halts) {
    console.say(fmt::format("None of these pods is updated in rollout {}, so nothing was done.", record.name));
    report_rest(site, choice.rollout, console);
    return ExitCode::done;
  }
  require_fit(site, choice.plan());
  // A pod that is on its way already is not kept from turning back.
  Choice serving = choice;
  std::erase_if(serving.positions, [&](std::size_t at) { return is_going_back(choice.rollout.pods[at].state); });
  heed_domains_on_way_back(site, serving.pods(site.fleet()), halts, console);
  preview(site, choice, halts, console);
  halts ? console.say(fmt::format("Rollout {} is halted for good.", record.name), Tone::warning)
        : warn_of_unfinished(site, console);
  auto world = make_real_world(site);
  if (!options.yes) console.confirm("Roll these pods back?");

  db::Database& database = site.database();
  const auto is_over = [&] {
    const RolloutSnapshot now = *database.rollout(record.id);
    const bool is_newly_paused =
        now.record.state == RolloutState::paused && now.record.pause_reason != record.pause_reason;
    return is_newly_paused ||
           (options.all ? now.record.ended.has_value() : exit_code_after(choice, now) != ExitCode::halted);
  };
  const Vigil vigil{record.id, database.journal().last_id(), is_over};
  const Answer answer = ask(site, record.id, Recall{options.all ? std::vector<PodId>{} : choice.pods(site.fleet())},
                            asker_for(options.why));
  if (answer.is_refusal) throw InputError{answer.text};
  if (const auto interrupted = see_through(site, world, vigil, console)) return *interrupted;
  const RolloutSnapshot after = *database.rollout(record.id);
  report_rest(site, after, console);
  return exit_code_after(choice, after);
}

std::vector<PodId> pods_to_move(Site& site, const RollbackOptions& options) {
  if (!options.all && options.rollout.empty()) return select_pods(site.fleet(), options.selector);
  const Choice choice = choose(site, options);
  if (options.all && !choice.rollout.record.ended) {
    throw InputError{fmt::format("rollout {0} would go on updating pods; first run `podwave abort --rollout {0}`",
                                 choice.rollout.record.name)};
  }
  return choice.pods(site.fleet());
}

ExitCode go_to_release(Site& site, const RollbackOptions& options, const Console& console) {
  Release release = site.release(options.to, NamedFiles::unchecked);
  const Policy policy = load_site_policy(options.policy);
  const PlanRequest request{site.fleet(),      site.profiles(), release, policy, pods_to_move(site, options),
                            site.quarantined()};
  if (site.has_history()) {
    // An older release knows nothing of the one-way steps and stepping stones that the pods have come over since.
    const auto later = db::Baselines{site.database(), site.fleet()}.rules_of(request.pods);
    release.rules = rules_for(site.profiles(), release.rules.get(), later.get());
  }
  auto world = make_real_world(site);
  const Observations observations = scan_and_record(site, *world, devices_to_roll_back(request), console);
  heed_unreachable(site.fleet(), policy, observations, "nothing was started", console);
  Plan draft = with_forecast(site, cache_images(site, make_rollback(request, observations), console), request);
  const Plan plan = finish_plan(std::move(draft), request, observations, person(), site.now());
  share_images(site_database(), plan, console);
  console.say(describe_plan(plan, site.fleet()));
  if (plan.pods.empty()) {
    report_rest(site,
                {{.name = plan.release,
                  .plan = std::make_shared<Plan>(plan),
                  .state = RolloutState::completed,
                  .ended = Instant{}}},
                console);
    return plan.left_out.empty() ? ExitCode::done : ExitCode::exceptions;
  }
  require_fit(site, plan);
  require_fitting_packages(plan, site.fleet(), observations, console);
  preflight(site, *world, plan, console);
  warn_of_unfinished(site, console);
  if (!options.yes) console.confirm("Roll these pods back?");
  const ExitCode code = conduct(site, world, plan, asker_for(options.why), {.urgent = true}, console);
  return code == ExitCode::done && !plan.left_out.empty() ? ExitCode::exceptions : code;
}

}  // namespace

ExitCode run_rollback(const RollbackOptions& options, const Console& console) {
  if (options.all != options.selector.empty())
    throw InputError{"name the pods with --pod, --device, --platform or --label, or else say --all"};
  Site site{NamedFiles::must_exist};
  return options.to.empty() ? take_back(site, options, console) : go_to_release(site, options, console);
}

}  // namespace podwave::cli
