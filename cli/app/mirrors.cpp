#include "cli/app/mirrors.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/redfish/mirror_url.hpp"
#include "adapters/transports/download.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/hasher.hpp"
#include "plans/loader/addresses.hpp"

namespace podwave::cli {
namespace {

/// The one operation that may tell a device to fetch.
constexpr std::string_view fetching_operation = "redfish.update";

/// By `Image::file`, the digest.
using Images = std::map<std::filesystem::path, std::string>;

bool may_be_fetched(const Profile& profile, const Target& target) {
  return target.image && std::ranges::any_of(profile.steps, [&](const StepSpec& step) {
           return step.op == fetching_operation && std::ranges::count(step.each, target.component) > 0;
         });
}

std::map<std::string, Images> images_by_mirror(const Fleet& fleet, const Plan& plan) {
  std::map<std::string, Images> found;
  for (const PlannedPod& pod : plan.pods) {
    const std::string& mirror = fleet[*fleet.find_pod(pod.name)].mirror;
    if (mirror.empty()) continue;
    std::set<ChangeId> changes;
    for (const PlannedDevice& device : pod.devices) changes.insert(device.changes.begin(), device.changes.end());
    for (const ChangeId change : changes) {
      for (const Target* target : {&plan.target_of(change), plan.way_back_of(change)}) {
        if (target != nullptr && may_be_fetched(plan.profile_of(pod), *target))
          found[mirror].emplace(target->image->file, target->image->sha256);
      }
    }
  }
  return found;
}

struct TooLong : std::exception {};

class MirrorCheck {
 public:
  explicit MirrorCheck(const Fleet& fleet) : fleet_(fleet) {}

  void check(const std::string& mirror, const Images& images) {
    // RFC 6761 reserves these names as never resolving, so no resolver is asked.
    if (loader::host_of_url(mirror).ends_with(".invalid")) return doubt(mirror, "no such host");
    for (const auto& [file, digest] : images) {
      if (const auto fault = check_copy(adapters::redfish::url_on_mirror(mirror, file), file, digest))
        return doubt(mirror, fault->message);
    }
  }

  Lines wrong;
  Lines unchecked;

 private:
  void doubt(const std::string& url, std::string_view cause) {
    unchecked.push_back({fmt::format("  {}: {}", url, cause), Tone::warning});
  }

  /// Returns the fault if the mirror does not answer.
  std::optional<io::Fault> check_copy(const std::string& url, const std::filesystem::path& file,
                                      const std::string& digest) {
    const std::uintmax_t size = std::filesystem::file_size(file);
    std::uintmax_t received = 0;
    Hasher hasher;
    const auto take = [&](std::string_view piece) {
      received += piece.size();
      if (received > size) throw TooLong{};
      hasher.add(piece);
    };
    // As a BMC asks: with no token and no proxy.
    const io::Download order{
        .url = url, .ca_file = fleet_.images.ca_file, .limits = {.connecting = std::chrono::seconds{10}}};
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
};

}  // namespace

void check_mirrors(const Fleet& fleet, const Plan& plan, const Console& console) {
  MirrorCheck check{fleet};
  for (const auto& [mirror, images] : images_by_mirror(fleet, plan)) check.check(mirror, images);
  if (!check.wrong.empty()) {
    throw DeviceTrouble{as_message("a mirror has other files than the release's images, so nothing was started:",
                                   shortened(check.wrong))};
  }
  if (check.unchecked.empty()) return;
  console.say("Not checked, so a BMC that fetches its image from a mirror gets whatever is there:", Tone::warning);
  console.say(shortened(check.unchecked));
}

}  // namespace podwave::cli
