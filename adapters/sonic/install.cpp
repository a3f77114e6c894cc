#include "adapters/sonic/install.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/image_size.hpp"
#include "adapters/access/parsing.hpp"
#include "adapters/host/delivery.hpp"
#include "adapters/host/equipment.hpp"
#include "adapters/host/jobs.hpp"
#include "adapters/host/quoting.hpp"
#include "adapters/sonic/ports.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::sonic {
namespace {

/// Our own figures: an image's size when unpacked, in files of its size; and the room below which a disk was full.
constexpr std::uint64_t unpacked_sizes = 3;
constexpr std::uint64_t least_room_left = 100'000'000;
/// After this, cables may have been moved since an update noted the ports.
constexpr Duration life_of_note = std::chrono::hours{24};

/// Whether the tray has the image in a state fit to boot. An update always installs it anew, since an image takes its
/// copy of the configuration when it is installed.
bool holds(const Action& action, const Boot& boot) {
  const std::string image = wanted_image(action, boot.images);
  return !image.empty() && image != boot.unfinished && (action.is_rollback || image == boot.images.current);
}

/// The installer may not notice a full disk. It first deletes any image that does not run, which makes room.
io::Task<> require_room(Tray& tray, const Images& images, const Image& image, bool is_copied) {
  const std::uint64_t sizes = (images.available.size() > 1 ? 1 : unpacked_sizes) + (is_copied ? 0 : 1);
  const std::uint64_t needed = sizes * size_of_image(image.file) + least_room_left;
  const std::uint64_t free = co_await host::read_free_bytes(tray.shell, shared_volume);
  if (free < needed) refuse(host::describe_shortage(shared_volume, free, "the install needs", needed));
}

bool is_rejection(std::string_view said) {
  return std::ranges::any_of(words("is of a different type", "is of a different platform", "verify image signature",
                                   "not a valid SONiC image", "Unable to verify archive checksum"),
                             [&](std::string_view phrase) { return contains(said, phrase); });
}

class Installation {
 public:
  explicit Installation(Attempt& attempt) : attempt_(attempt), runner_(attempt), tray_(attempt, attempt.device()) {}

  io::Task<Success> run() {
    const Action& action = attempt_.action();
    auto result = co_await runner_.earlier_result();
    Boot boot = co_await tray_.boot();
    if (!result) {
      co_await disown_if_half_done(boot);
      co_await take_note(boot);
      if (holds(action, boot)) co_return noted(fmt::format("it has {}", wanted_image(action, boot.images)));
      result = co_await install(boot);
      boot = co_await tray_.boot();
    }
    co_await disown_if_half_done(boot);
    if (boot.images.next != boot.images.current) co_await pin(boot, boot.images.current);
    co_await judge(*result, boot);
    co_await attempt_.intend("accept " + wanted_image(action, boot.images), reading());
    const io::CommandOutput cleared = co_await tray_.shell.run(
        tray_.script(fmt::format("rm -f {} {}", unfinished_note, host::quote(delivery().path()))));
    if (cleared.status != 0) fail(fmt::format("cannot remove {} ({})", unfinished_note, host::describe(cleared)));
    co_return Success();
  }

 private:
  [[nodiscard]] Reading reading() const { return attempt_.action().before.value_or(Reading()); }
  host::Delivery delivery() { return {attempt_, tray_.shell, shared_volume}; }

  io::Task<> pin(const Boot& boot, std::string image) {
    co_await attempt_.intend_to_undo("make " + image + " the default", reading());
    co_await tray_.pin(boot, std::move(image));
  }

  /// While the installer runs, the new image is the default. Nothing can keep a reboot from starting it then.
  io::Task<> disown_if_half_done(const Boot& boot) {
    if (boot.unfinished != boot.images.current || !is_wanted(attempt_.action(), boot.unfinished)) co_return;
    for (const std::string& image : boot.images.available) {
      if (image != boot.images.current) co_await pin(boot, image);
    }
    fail(fmt::format("it restarted during the install, and runs a half-installed {}", boot.unfinished));
  }

  io::Task<> take_note(const Boot& boot) {
    // By a second attempt the hosts may be off.
    bool keep_earlier = attempt_.action().id.attempt > 1;
    // The way back is held to the ports as they were before the image that it undoes.
    if (attempt_.action().is_rollback && !keep_earlier) {
      const std::optional<Instant> taken = co_await time_of_note(tray_);
      const bool is_on_trial = boot.images.next != boot.images.current;
      keep_earlier = is_on_trial || (taken && attempt_.now() < *taken + life_of_note);
    }
    co_await attempt_.intend("note its ports", reading());
    const Ports ports = co_await note_ports(tray_, attempt_.now(), keep_earlier);
    if (ports.empty() && !attempt_.action().is_rollback) fail("it lists no ports, so a new image could not be checked");
  }

  io::Task<std::string> name_of_file(const std::string& path) {
    const io::CommandOutput output = co_await tray_.shell.run(tray_.shell.as_root(installer("binary-version", path)));
    const std::string file = attempt_.image().file.filename().string();
    if (output.status != 0) reject(fmt::format("{} is no SONiC image ({})", file, host::describe(output)));
    std::string image = printable(trim(output.out), 200);
    if (!is_wanted(attempt_.action(), image)) {
      reject(fmt::format("{} holds {}, and the release says {}", file, version_in(image),
                         join(attempt_.action().target->wanted_versions())));
    }
    co_return image;
  }

  [[nodiscard]] std::string options() const {
    const std::string migration = attempt_.setting("package_migration", "on");
    if (migration != "on" && migration != "skip") refuse_setting("package_migration", "on or skip", migration);
    return migration == "skip" ? "install -y --skip-package-migration" : "install -y";
  }

  io::Task<io::CommandOutput> install(const Boot& boot) {
    host::Delivery file = delivery();
    const std::string command = installer(options(), file.path());
    co_await file.send();
    const std::string image = co_await name_of_file(file.path());
    co_await require_room(tray_, boot.images, attempt_.image(), true);

    const std::string keep_running = installer("set-default", boot.images.current);
    // Another image has no record of the job, so it would be started again there.
    std::string script = fmt::format("{}echo {} >{} || exit\n", only_during(boot),
                                     host::quote(std::string{unfinished_label} + image), unfinished_note);
    // An image that is listed would only be made the default, however little of it is there.
    if (std::ranges::count(boot.images.available, image) > 0) {
      script += fmt::format("{} >&2 && {} >&2 || exit\n", installer("remove -y", image), keep_running);
    }
    script += fmt::format("{} 2>&1\nstatus=$?\n{} >&2\nexit $status",
                          host::time_limited(attempt_.action().allowed, command), keep_running);
    co_return co_await runner_.run("install " + image, std::move(script));
  }

  io::Task<> judge(const io::CommandOutput& result, const Boot& boot) {
    std::string trouble = install_trouble(result.out);
    if (result.status != 0) {
      const io::CommandOutput said{result.status, result.out.empty() ? result.err : result.out, {}};
      trouble = host::describe(said);
    }
    if (is_rejection(result.out)) {
      co_await delivery().tidy();
      reject("sonic-installer will not take the image: " + trouble);
    }
    const std::uint64_t free = co_await host::read_free_bytes(tray_.shell, shared_volume);
    if (free < least_room_left || contains(result.out, "No space left on device")) {
      refuse(fmt::format("{} ran out of room, so the image may not be whole; free some, and it is installed anew",
                         shared_volume));
    }
    if (trouble.empty() && wanted_image(attempt_.action(), boot.images).empty()) trouble = "the image is not listed";
    if (!trouble.empty()) fail("the install failed: " + trouble);
  }

  Attempt& attempt_;
  host::JobRunner runner_;
  Tray tray_;
};

}  // namespace

io::Task<Success> copy_image(Attempt& attempt) {
  Tray tray{attempt, attempt.device()};
  // A rollback may find the tray in the middle of a restart.
  if (attempt.action().is_rollback) attempt.set_patience(attempt.action().allowed / 4);
  const Boot boot = co_await tray.boot();
  if (holds(attempt.action(), boot)) {
    attempt.uploaded();
    co_return noted(fmt::format("it has {}", wanted_image(attempt.action(), boot.images)));
  }
  // An install that nobody watches any more may be reading an earlier copy.
  if (!boot.unfinished.empty()) co_await host::await_no_job(attempt);
  host::Delivery file{attempt, tray.shell, shared_volume};
  const bool was_sent = co_await file.send();
  co_return noted(was_sent ? "" : "already copied");
}

io::Task<Success> install_image(Attempt& attempt) {
  Installation installation{attempt};
  co_return co_await installation.run();
}

io::Task<> check_copy(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                      std::vector<std::string>& problems) {
  co_await host::check_fetching(errand, device, prospects, problems);
  Tray tray{errand, device};
  const Boot boot = co_await tray.boot();
  for (const Prospect& prospect : prospects) {
    if (prospect.target->image) co_await require_room(tray, boot.images, *prospect.target->image, false);
  }
}

}  // namespace podwave::adapters::sonic
