#include "adapters/host/delivery.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/image_size.hpp"
#include "adapters/access/mirror.hpp"
#include "adapters/access/parsing.hpp"
#include "adapters/host/equipment.hpp"
#include "adapters/host/quoting.hpp"
#include "adapters/operations.hpp"

namespace podwave::adapters::host {
namespace {

/// Within the time that a command is given. The next run of curl goes on from there.
constexpr int seconds_per_fetch = 100;
constexpr int curl_timed_out = 28;

/// Two releases may use the same file name.
std::string name_on_host(const Image& image) {
  std::string name = fmt::format("{}-{}", image.sha256.substr(0, 12), image.file.filename().string());
  const auto is_odd = [](char letter) { return !is_made_of({&letter, 1}, "-_."); };
  std::ranges::replace_if(name, is_odd, '_');
  return name;
}

void require_room(const io::CommandOutput& disk, const Image& image, const std::string& volume) {
  const std::uintmax_t size = size_of_image(image.file);
  const std::uint64_t free = parse_equipment(disk, 1).free_bytes.front();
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
  co_await prepare();
  io::Task<> transfer = url ? fetch(*url) : copy();
  co_await std::move(transfer);
  attempt_.uploaded();

  const io::CommandOutput arrived = co_await shell_.run(digest_command + " 2>&1");
  if (is_intact(arrived)) co_return true;
  co_await tidy();
  fail(fmt::format("the copy of {} on the host does not have the release's digest ({})",
                   url.value_or(attempt_.image().file.filename().string()), describe(arrived)));
}

io::Task<> Delivery::prepare() {
  // What an earlier copy left takes room too.
  const std::string script =
      fmt::format("mkdir -p -m 700 {0} && chown {1} {0} && rm -f {2} && LC_ALL=C df -Pk {0}", quote(folder_),
                  quote(os_of(attempt_.device()).credential->user), quote(path_));
  const io::CommandOutput prepared = co_await shell_.run(shell_.as_root("sh -c " + quote(script)));
  if (prepared.status != 0) refuse(fmt::format("cannot make {} on the host ({})", folder_, describe(prepared)));
  require_room(prepared, attempt_.image(), volume_);
}

io::Task<> Delivery::copy() {
  Retries retries{attempt_};
  for (;;) {
    const auto silence = co_await shell_.try_put(attempt_.image().file, path_, attempt_.action().upload_rate);
    if (!silence) break;
    co_await retries.after(*silence);
  }
}

io::Task<> Delivery::fetch(std::string url) {
  // A download that nobody watches any more must never write to the file that is verified and used.
  const std::string part = quote(path_ + ".part");
  const std::string command = fmt::format(
      "flock -n {0} curl -q --silent --show-error --fail --globoff --location --max-time {1} --max-filesize {2} "
      "--continue-at - --output {0} {3}",
      part, seconds_per_fetch, size_of_image(attempt_.image().file), quote(url));
  co_await attempt_.intend("fetch " + url, attempt_.action().before.value());
  const Instant limit = attempt_.now() + attempt_.action().allowed / 2;
  Output output = co_await shell_.try_run(command);
  while (output && output->status == curl_timed_out && attempt_.now() < limit)
    output = co_await shell_.try_run(command);
  if (output && output->status == 0) {
    // The digest tells whether it worked, also if it was sent twice.
    co_await shell_.run(fmt::format("mv -f {} {}", part, quote(path_)));
    co_return;
  }
  [[maybe_unused]] const Output removed = co_await shell_.try_run("rm -f " + part);
  fail(fmt::format("the host could not fetch {} ({})", url, output ? describe(*output) : output.error().message));
}

std::string Delivery::tidied_after(std::string_view script) const {
  return fmt::format("sh -c {}\nstatus=$?\nrm -f {}\nexit $status", quote(script), quote(path_));
}

io::Task<> Delivery::tidy() {
  [[maybe_unused]] const Output removed = co_await shell_.try_run(shell_.as_root("rm -f " + quote(path_)));
}

std::vector<std::string> fetching_tools(const Prospect& prospect) {
  if (prospect.setting(source_setting) != mirror_source) return {};
  return {"flock", "curl"};
}

io::Task<> require_room_for(Shell& shell, const Image& image, std::string volume) {
  const std::vector<std::string> folders{volume};
  const std::string command = equipment_command({}, folders);
  const io::CommandOutput disk = co_await shell.run(command);
  require_room(disk, image, volume);
}

}  // namespace podwave::adapters::host
