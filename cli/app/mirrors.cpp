#include "cli/app/mirrors.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/mirror.hpp"
#include "adapters/adapters.hpp"
#include "adapters/transports/download.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/hasher.hpp"
#include "plans/loader/addresses.hpp"

namespace podwave::cli {
namespace {

/// The one operation that may tell a device to fetch without being asked to.
constexpr std::string_view fetching_operation = "redfish.update";

using Clock = std::chrono::steady_clock;

bool is_told_to_fetch(const Profile& profile, const StepSpec& step, const Target& target) {
  const auto operation = known_operations().find(step.op);
  return step.role && operation != known_operations().end() &&
         std::ranges::count(operation->second.settings, adapters::source_setting) > 0 &&
         find_setting(adapters::source_setting, profile.component(target.component), &step, profile.role(*step.role)) ==
             adapters::mirror_source;
}

bool may_be_fetched(const Profile& profile, const Target& target) {
  return target.image && std::ranges::any_of(profile.steps, [&](const StepSpec& step) {
           return std::ranges::count(step.each, target.component) > 0 &&
                  (step.op == fetching_operation || is_told_to_fetch(profile, step, target));
         });
}

/// Its devices' own, and those that a visit adopts for a device that has come to run another known release.
std::set<ChangeId> changes_open_to(const Plan& plan, const PlannedPod& pod) {
  std::set<ChangeId> changes;
  for (const PlannedDevice& device : pod.devices) changes.insert(device.changes.begin(), device.changes.end());
  std::set<std::size_t> goals;
  for (const ChangeId change : changes) goals.insert(plan.changes[change.index()].target);
  for (std::size_t index = 0; index < plan.changes.size(); ++index) {
    const Change& change = plan.changes[index];
    const Target& goal = plan.targets[change.target];
    const bool is_for_pod = goals.contains(change.target) || (goal.platform == pod.platform && goal.match.empty());
    if (is_for_pod && change.way_back && !change.stone) changes.emplace(index);
  }
  return changes;
}

struct TooLong : std::exception {};

class MirrorCheck {
 public:
  MirrorCheck(const Fleet& fleet, std::optional<std::chrono::seconds> patience) : fleet_(fleet), patience_(patience) {}

  void check(const std::string& mirror, const auto& files) {
    // RFC 6761 reserves these names as never resolving, so no resolver is asked.
    if (loader::host_of_url(mirror).ends_with(".invalid")) return doubt(mirror, "no such host");
    for (const auto& [url, claims] : files) {
      // As a device asks: with no token and no proxy.
      io::Download order{.url = url, .ca_file = fleet_.images.ca_file};
      order.limits.connecting = std::chrono::seconds{10};
      if (patience_) {
        const auto left = std::chrono::ceil<std::chrono::seconds>(began_ + *patience_ - Clock::now());
        if (left.count() <= 0) return doubt(mirror, "there is no time to ask it");
        order.timeout = left;
      }
      const auto& [digest, file] = *claims.begin();
      if (const auto fault = check_copy(order, file, digest)) return doubt(mirror, fault->message);
    }
  }

  Lines wrong;
  Lines unchecked;

 private:
  void doubt(const std::string& url, std::string_view cause) {
    unchecked.push_back({fmt::format("  {}: {}", url, cause), Tone::warning});
  }

  /// Returns the fault if the mirror does not answer.
  std::optional<io::Fault> check_copy(const io::Download& order, const std::filesystem::path& file,
                                      const std::string& digest) {
    const std::string& url = order.url;
    const std::uintmax_t size = std::filesystem::file_size(file);
    std::uintmax_t received = 0;
    Hasher hasher;
    const auto take = [&](std::string_view piece) {
      received += piece.size();
      if (received > size) throw TooLong{};
      hasher.add(piece);
    };
    try {
      const auto status = io::download(order, take);
      if (!status) return status.error();
      if (*status != 200) {
        doubt(url, fmt::format("the server answers {}", *status));
      } else if (const std::string found = hasher.finish(); found != digest) {
        wrong.push_back({fmt::format("  {}: expected sha256 {}, found {}", url, digest, found)});
      }
    } catch (const TooLong&) {
      wrong.push_back({fmt::format("  {}: it is longer than the image with sha256 {}", url, digest)});
    }
    return std::nullopt;
  }

  const Fleet& fleet_;
  std::optional<std::chrono::seconds> patience_;
  Clock::time_point began_ = Clock::now();
};

}  // namespace

MirrorFiles::MirrorFiles(const Fleet& fleet, const Plan& plan) : fleet_(fleet) {
  for (const PlannedPod& pod : plan.pods) {
    if (fleet_[fleet_.find_pod(pod.name).value()].mirror.empty()) continue;
    for (const ChangeId change : changes_open_to(plan, pod)) {
      add(plan, pod, plan.target_of(change));
      if (const Target* way_back = plan.way_back_of(change)) add(plan, pod, *way_back);
    }
  }
}

void MirrorFiles::add(const Plan& plan, const PlannedPod& pod, const Target& target) {
  using adapters::url_on_mirror;
  const std::string& mirror = fleet_[fleet_.find_pod(pod.name).value()].mirror;
  if (mirror.empty() || !may_be_fetched(plan.profile_of(pod), target)) return;
  const Image& image = target.image.value();
  mirrors_[url_on_mirror(mirror, "")][url_on_mirror(mirror, image.file)].emplace(image.sha256, image.file);
}

std::set<std::filesystem::path> MirrorFiles::namesakes() const {
  std::set<std::filesystem::path> found;
  for (const auto& [mirror, files] : mirrors_) {
    for (const auto& [url, claims] : files) {
      if (claims.size() < 2) continue;
      for (const auto& [digest, file] : claims) found.insert(file);
    }
  }
  return found;
}

void MirrorFiles::check(const Console& console, std::optional<std::chrono::seconds> patience) const {
  if (const auto files = namesakes(); !files.empty()) {
    Lines lines;
    for (const auto& file : files) lines.push_back({"  " + file.string()});
    throw InputError{as_message("a mirror cannot hold different images under one name, so nothing was started:",
                                shortened(std::move(lines)), "Give each its own file name, and plan again.")};
  }
  MirrorCheck check{fleet_, patience};
  for (const auto& [mirror, files] : mirrors_) check.check(mirror, files);
  if (!check.wrong.empty()) {
    throw DeviceTrouble{as_message("a mirror has other files than the release's images, so nothing was started:",
                                   shortened(check.wrong))};
  }
  if (check.unchecked.empty()) return;
  console.say("Not checked, so a device that fetches its image from a mirror gets whatever is there:", Tone::warning);
  console.say(shortened(check.unchecked));
}

}  // namespace podwave::cli
