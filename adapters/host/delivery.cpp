#include "adapters/host/delivery.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/image_size.hpp"
#include "adapters/access/mirror.hpp"
#include "adapters/access/parsing.hpp"
#include "adapters/host/equipment.hpp"
#include "adapters/host/quoting.hpp"
#include "adapters/operations.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::host {
namespace {

/// Within the time that a command is given. The next run of curl goes on from there.
constexpr int seconds_per_fetch = 100;
constexpr int curl_timed_out = 28;
/// Clear of the exit statuses of curl, flock and the shell.
constexpr int still_locked = 120;
constexpr Duration pause_when_locked = std::chrono::seconds{5};

/// Two releases may use the same file name.
std::string name_on_host(const Image& image) {
  return plain_file_name(fmt::format("{}-{}", image.sha256.substr(0, 12), image.file.filename().string()));
}

void require_room(std::uint64_t free, const Image& image, const std::string& volume) {
  const std::uintmax_t size = size_of_image(image.file);
  if (free < size) refuse(describe_shortage(volume, free, image.file.filename().string() + " needs", size));
}

}  // namespace

Delivery::Delivery(Attempt& attempt, Shell& shell, std::string volume)
    : attempt_(attempt),
      shell_(shell),
      volume_(std::move(volume)),
      folder_(volume_ + "/podwave-images"),
      path_(folder_ + '/' + name_on_host(attempt.image())) {}

bool Delivery::is_intact(const io::CommandOutput& digest) const {
  return std::ranges::count(words_of(digest.out), attempt_.image().sha256) > 0;
}

/// A download that nobody watches any more must never write to the file that is verified and used.
std::string Delivery::quoted_part() const {
  return quote(path_ + ".part");
}

std::string Delivery::removal() const {
  return fmt::format("rm -f {} {}", quote(path_), quoted_part());
}

io::Task<bool> Delivery::send() {
  const std::string digest_command = shell_.as_root("sha256sum " + quote(path_));
  const io::CommandOutput there = co_await shell_.run(digest_command);
  if (is_intact(there)) {
    attempt_.uploaded();
    co_return false;
  }
  if (there.status > 1) refuse(fmt::format("cannot check an image on the host ({})", describe(there)));

  Reading before = attempt_.action().before.value_or(Reading());
  before["delivered"] = path_;
  const std::optional<std::string> url = url_to_fetch(attempt_);
  if (url) attempt_.uploaded();
  co_await attempt_.intend("copy " + attempt_.image().file.filename().string(), std::move(before));
  co_await prepare(url.has_value());
  io::Task<> transfer = url ? fetch(*url) : copy();
  co_await std::move(transfer);
  attempt_.uploaded();

  const io::CommandOutput arrived = co_await shell_.run(digest_command + " 2>&1");
  if (is_intact(arrived)) co_return true;
  co_await tidy();
  fail(fmt::format("the copy of {} on the host does not have the release's digest ({})",
                   url.value_or(attempt_.image().file.filename().string()), describe(arrived)));
}

io::Task<> Delivery::prepare(bool will_fetch) {
  // What an earlier copy left takes room too. A download goes on from its part, unless room is short.
  std::string removing = will_fetch ? "rm -f " + quote(path_) : removal();
  std::uint64_t free = co_await clear(std::move(removing));
  if (will_fetch && free < size_of_image(attempt_.image().file)) {
    // The room comes back only when the curl that writes the part has ended.
    removing = fmt::format("flock -w {} -E 0 {} true && {}", seconds_per_fetch, quoted_part(), removal());
    free = co_await clear(std::move(removing));
  }
  require_room(free, attempt_.image(), volume_);
}

io::Task<std::uint64_t> Delivery::clear(std::string removing) {
  const std::string script = fmt::format("mkdir -p -m 700 {0} && chown {1} {0} && {2} && LC_ALL=C df -Pk {0}",
                                         quote(folder_), quote(os_of(attempt_.device()).credential->user), removing);
  const io::CommandOutput prepared = co_await shell_.run(shell_.as_root("sh -c " + quote(script)));
  if (prepared.status != 0) refuse(fmt::format("cannot make {} on the host ({})", folder_, describe(prepared)));
  co_return parse_equipment(prepared, 1).free_bytes.front();
}

io::Task<> Delivery::copy() {
  return shell_.put(attempt_.image().file, path_, attempt_.action().upload_rate);
}

io::Task<> Delivery::fetch(std::string url) {
  const std::string part = quoted_part();
  const std::string command = fmt::format(
      "flock -n -E {4} {0} curl -q --silent --show-error --fail --globoff --location --max-time {1} "
      "--max-filesize {2} --continue-at - --output {0} {3}",
      part, seconds_per_fetch, size_of_image(attempt_.image().file), quote(url), still_locked);
  co_await attempt_.intend("fetch " + url, attempt_.action().before.value());
  const Instant limit = attempt_.now() + attempt_.action().allowed / 2;
  Output output = co_await shell_.try_run(command);
  while (output && (output->status == curl_timed_out || output->status == still_locked) && attempt_.now() < limit) {
    // An earlier controller's curl may still be at work.
    if (output->status == still_locked) co_await attempt_.sleep_for(pause_when_locked);
    output = co_await shell_.try_run(command);
  }
  if (output && output->status == 0) {
    // The digest tells whether it worked, also if it was sent twice.
    co_await shell_.run(fmt::format("mv -f {} {}", part, quote(path_)));
    co_return;
  }
  [[maybe_unused]] const Output removed = co_await shell_.try_run("rm -f " + part);
  if (output && output->status == still_locked) fail(fmt::format("an earlier download of {} has not ended", url));
  fail(fmt::format("the host could not fetch {} ({})", url, output ? describe(*output) : output.error().message));
}

std::string Delivery::tidied_after(std::string_view script) const {
  return fmt::format("sh -c {}\nstatus=$?\n{}\nexit $status", quote(script), removal());
}

io::Task<> Delivery::tidy() {
  [[maybe_unused]] const Output removed = co_await shell_.try_run(shell_.as_root(removal()));
}

io::Task<> check_fetching(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                          std::vector<std::string>& problems) {
  const auto is_fetched = [](const Prospect& prospect) {
    return prospect.target->image && prospect.setting(source_setting) == mirror_source;
  };
  if (errand.peers().fleet()[device.pod].mirror.empty() || std::ranges::none_of(prospects, is_fetched)) co_return;
  Shell shell{errand, os_of(device)};
  const std::vector<std::string> folders{Delivery::usual_volume};
  const std::string command = equipment_command({"curl", "flock"}, folders);
  const io::CommandOutput output = co_await shell.run(command);
  const std::vector<std::string> missing = parse_equipment(output, folders.size()).missing_tools;
  if (missing.empty()) co_return;
  add_problem(problems, fmt::format("its host lacks {}, to fetch from the pod's mirror", join(missing)));
}

io::Task<> require_room_for(Shell& shell, const Image& image, std::string volume) {
  const std::uint64_t free = co_await read_free_bytes(shell, volume);
  require_room(free, image, volume);
}

}  // namespace podwave::adapters::host
