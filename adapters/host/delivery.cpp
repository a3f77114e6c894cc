#include "adapters/host/delivery.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/image_size.hpp"
#include "adapters/access/parsing.hpp"
#include "adapters/host/equipment.hpp"
#include "adapters/host/quoting.hpp"

namespace podwave::adapters::host {
namespace {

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
  co_await attempt_.intend("copy " + attempt_.image().file.filename().string(), std::move(before));
  co_await copy();
  attempt_.uploaded();

  const io::CommandOutput arrived = co_await shell_.run(digest_command + " 2>&1");
  if (is_intact(arrived)) co_return true;
  co_await tidy();
  fail(fmt::format("the copy of {} on the host does not have the release's digest ({})",
                   attempt_.image().file.filename().string(), describe(arrived)));
}

io::Task<> Delivery::copy() {
  // What an earlier copy left takes room too.
  const std::string script =
      fmt::format("mkdir -p -m 700 {0} && chown {1} {0} && rm -f {2} && LC_ALL=C df -Pk {0}", quote(folder_),
                  quote(os_of(attempt_.device()).credential->user), quote(path_));
  const io::CommandOutput prepared = co_await shell_.run(shell_.as_root("sh -c " + quote(script)));
  if (prepared.status != 0) refuse(fmt::format("cannot make {} on the host ({})", folder_, describe(prepared)));
  require_room(prepared, attempt_.image(), volume_);

  Retries retries{attempt_};
  for (;;) {
    const auto silence = co_await shell_.try_put(attempt_.image().file, path_, attempt_.action().upload_rate);
    if (!silence) break;
    co_await retries.after(*silence);
  }
}

std::string Delivery::tidied_after(std::string_view script) const {
  return fmt::format("sh -c {}\nstatus=$?\nrm -f {}\nexit $status", quote(script), quote(path_));
}

io::Task<> Delivery::tidy() {
  [[maybe_unused]] const Output removed = co_await shell_.try_run(shell_.as_root("rm -f " + quote(path_)));
}

io::Task<> require_room_for(Shell& shell, const Image& image, std::string volume) {
  const std::vector<std::string> folders{volume};
  const std::string command = equipment_command({}, folders);
  const io::CommandOutput disk = co_await shell.run(command);
  require_room(disk, image, volume);
}

}  // namespace podwave::adapters::host
