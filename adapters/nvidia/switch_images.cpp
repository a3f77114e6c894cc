#include "adapters/nvidia/switch_images.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/image_size.hpp"
#include "adapters/access/mirror.hpp"
#include "adapters/access/parsing.hpp"
#include "adapters/access/versions.hpp"
#include "adapters/host/equipment.hpp"
#include "adapters/host/quoting.hpp"
#include "adapters/nvidia/nvue.hpp"
#include "adapters/nvidia/package_file.hpp"
#include "adapters/redfish/collection.hpp"
#include "adapters/redfish/connect.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::nvidia {
namespace {

/// Where one component's image goes.
struct Destination {
  explicit Destination(const Attempt& attempt) : Destination(attempt.setting("firmware"), attempt.image()) {}
  Destination(std::string firmware_name, const Image& image) : firmware(std::move(firmware_name)) {
    if (!is_os() && !is_made_of(firmware, "-_")) refuse_setting("firmware", "a name such as BMC", firmware);
    if (firmware.starts_with("CPLD") && image.file.extension() == ".fwpkg") {
      reject(
          fmt::format("{} is a package, and a switch's CPLDs take a .vme image: extract it and name that in the "
                      "release",
                      image.file.string()));
    }
    if (!is_os()) require_no_recovery_package(image.file);
    // Jobs tell images apart only by name, and two releases may use the same one.
    file = plain_file_name(
        fmt::format("{}_{}{}", image.file.stem().string(), image.sha256.substr(0, 8), image.file.extension().string()));
  }

  [[nodiscard]] bool is_os() const { return firmware.empty(); }
  /// One package for all of the tray's firmware, which NVUE fetches and installs with no component's name.
  [[nodiscard]] bool is_whole() const { return firmware == "all"; }
  [[nodiscard]] std::string resource() const {
    if (is_whole()) return "/nvue_v1/platform/firmware";
    return is_os() ? "/nvue_v1/system/image" : "/nvue_v1/platform/firmware/" + firmware;
  }
  [[nodiscard]] std::string remote_path() const {
    if (is_os()) return "/host/nos-images/" + file;
    if (is_whole()) return "/tmp/" + file;
    const std::string family = lower_case(firmware.substr(0, firmware.find_first_of("0123456789")));
    return fmt::format("/host/fw-images/{}/{}", family, file);
  }

  /// NVUE's name for the component; empty for NVOS.
  std::string firmware;
  std::string file;
};

io::Task<std::vector<std::string>> list_files(SwitchTray& tray, const Destination& destination) {
  const Json listing = co_await tray.web.read(destination.resource() + "/files");
  std::vector<std::string> files;
  for (const std::string_view text : listing.strings()) {
    if (contains(text, ".")) files.emplace_back(last_segment(text));
  }
  co_return files;
}

io::Task<bool> holds_file(SwitchTray& tray, const Destination& destination) {
  const std::vector<std::string> files = co_await list_files(tray, destination);
  co_return std::ranges::count(files, destination.file) > 0;
}

bool names_an_image(const SwitchJob& job) {
  return contains(job.text, ".fwpkg") || contains(job.text, ".vme") || contains(job.text, ".bin");
}

/// It only moves a file.
bool is_fetch(const SwitchJob& job) {
  return contains(lower_case(job.text), "fetch");
}

/// Has NVUE take in a file. Doing that twice does no harm.
io::Task<> fetch(Attempt& attempt, SwitchTray& tray, const Destination& destination, std::string url) {
  const bool is_local = url.starts_with("file:");
  const Duration takes = is_local ? polling_floor : attempt.action().takes;
  const std::string body =
      fmt::format(R"({{"@fetch":{{"state":"start","parameters":{{"remote-url":{}}}}}}})", json_string(url));
  for (int sends = 0; sends < most_sends; ++sends) {
    co_await tray.await_rest(attempt);
    const Answer answer = co_await tray.web.send(io::Method::post, destination.resource(), body);
    // The next try sends the file itself.
    if (!is_local && answer && !answer->ok() && answer->status != 409) fail(answer->complaint);
    const bool accepted = is_accepted(answer);
    if (answer && !accepted && answer->status != 409) refuse(answer->complaint);
    if (!accepted || !answer->body.integer()) continue;
    const auto job = co_await tray.follow(attempt, *answer->body.integer(), takes);
    if (job && job->state == SwitchJob::State::succeeded) co_return;
    if (job) fail(fmt::format("fetching {} failed: {}", url, printable(job->text, 400)));
  }
  fail(fmt::format("NVUE did not fetch {}: {}", url, tray.web.trouble()));
}

/// NVUE keeps the URL's file name and checks no digest, so the file is renamed and hashed over SSH.
io::Task<> fetch_from_mirror(Attempt& attempt, SwitchTray& tray, const Destination& destination, std::string url) {
  co_await fetch(attempt, tray, destination, url);
  const std::filesystem::path path = destination.remote_path();
  const std::string fetched = host::quote((path.parent_path() / last_segment(url)).string());
  const std::string kept = host::quote(path.string());
  const std::string command = fmt::format("mv -f {0} {1}; sha256sum {1}", fetched, kept);
  const io::CommandOutput digest = co_await tray.shell.run(command);
  if (std::ranges::count(words_of(digest.out), attempt.image().sha256) > 0) co_return;
  co_await tray.shell.run(fmt::format("rm -f {} {}", fetched, kept));
  fail(fmt::format("the switch's copy of {} does not have the release's digest ({})", url, host::describe(digest)));
}

io::Task<> upload(Attempt& attempt, SwitchTray& tray, const Destination& destination, bool is_there) {
  // One that NVUE fetched may not be the login's to overwrite.
  if (is_there) co_await tray.shell.run("rm -f " + host::quote(destination.remote_path()));
  co_await tray.shell.put(attempt.image().file, destination.remote_path(), attempt.action().upload_rate);
  attempt.uploaded();
}

/// Nothing where it is not known under which path NVUE would keep the file, which then could not be hashed.
std::optional<std::string> url_for_switch(const Attempt& attempt, const Destination& destination) {
  const bool is_known = !destination.is_whole() && is_made_of(attempt.image().file.filename().string(), "-._");
  return is_known ? url_to_fetch(attempt) : std::nullopt;
}

/// Installs one image on one switch tray.
class Installation {
 public:
  explicit Installation(Attempt& attempt)
      : attempt_(attempt), destination_(attempt), tray_(attempt, attempt.device()) {}

  io::Task<Success> run() {
    std::string trouble;
    for (int sends = 0;; ++sends) {
      boot_ = co_await tray_.boot_id();
      jobs_ = co_await tray_.await_rest(attempt_);
      std::erase_if(jobs_, is_fetch);
      if (const SwitchJob* own = own_job()) co_return conclude(*own);
      const bool installed = co_await is_installed();
      if (installed) co_return noted("already installed");
      if (sends == most_sends) fail(fmt::format("the install did not start: {}", trouble));

      const Answer answer = co_await request();
      trouble = answer && answer->ok() ? "its job is gone" : tray_.web.trouble();
      if (answer && !answer->ok() && answer->status != 409) reject(answer->complaint);
      if (answer && answer->ok() && answer->body.integer()) {
        const auto job = co_await tray_.follow(attempt_, *answer->body.integer(), attempt_.action().takes);
        if (job) co_return conclude(*job);
      }
    }
  }

 private:
  /// The first job since the last request, on the same boot.
  [[nodiscard]] const SwitchJob* own_job() const {
    const auto last_before = parse_integer(attempt_.seen("last_job").value_or(""));
    if (!last_before || attempt_.seen("boot") != boot_) return nullptr;
    const auto found = std::ranges::find_if(jobs_, [&](const SwitchJob& job) {
      return job.number > *last_before && (!names_an_image(job) || contains(job.text, destination_.file));
    });
    return found == jobs_.end() ? nullptr : &*found;
  }

  io::Task<bool> is_installed() {
    if (destination_.is_os()) {
      const Json images = co_await read_switch_images(tray_.web);
      const Inventory next{{attempt_.action().component->inventory_id, nvos_version(images, "next")}};
      co_return belong_to(next, *attempt_.action().target);
    }
    // Firmware that waits for the restart shows nowhere but in the job that installed it. A job that names no image,
    // as a finished CPLD install does not, may have installed any.
    std::vector<std::string> files{".fwpkg"};
    if (!destination_.is_whole()) files = co_await list_files(tray_, destination_);
    const auto latest = std::find_if(jobs_.rbegin(), jobs_.rend(), [&](const SwitchJob& job) {
      const auto is_named = [&](const std::string& file) { return contains(job.text, file); };
      return !names_an_image(job) || is_named(destination_.file) || std::ranges::any_of(files, is_named);
    });
    if (latest != jobs_.rend()) {
      co_return latest->state == SwitchJob::State::succeeded&& contains(latest->text, destination_.file);
    }
    const Inventory running = co_await read_running();
    co_return attempt_.action().target->is_met_by(running);
  }

  /// By NVUE's names, or by the BMC's if the release uses those.
  io::Task<Inventory> read_running() {
    Inventory running = co_await read_switch_firmware(tray_.web);
    if (running.contains(attempt_.action().component->inventory_id) || !attempt_.device().bmc) co_return running;
    Web bmc = redfish::connect(attempt_);
    const redfish::Collection entries = co_await redfish::read_collection(bmc, redfish::firmware_inventory_path);
    if (!entries.gap.empty()) attempt_.give_up(entries.gap);
    for (const Json& entry : entries.members) {
      running.emplace(redfish::id_of(entry), known_version(entry["Version"].text()));
    }
    co_return running;
  }

  io::Task<> check_asic_follows_os() {
    const Json asic = co_await tray_.web.read("/nvue_v1/platform/firmware/ASIC");
    if (asic["auto-update"].text() == "enabled" && asic["fw-source"].text() == "default") co_return;
    refuse(
        fmt::format("a new NVOS would not update the ASIC: it needs `auto-update: enabled` and `fw-source: default`, "
                    "and has \"{}\" and \"{}\"",
                    asic["auto-update"].text(), asic["fw-source"].text()));
  }

  io::Task<Answer> request() {
    std::string parameters = R"("force":false)";
    if (destination_.is_os()) {
      co_await check_asic_follows_os();
      parameters += fmt::format(R"(,"reboot":"no","image-file":{})", json_string(destination_.file));
    }
    const Reading before{{"boot", boot_}, {"last_job", std::to_string(jobs_.empty() ? -1 : jobs_.back().number)}};
    co_await attempt_.intend("install " + destination_.file, before);
    if (destination_.is_os()) co_await tray_.save_configuration();
    const std::string path = fmt::format("{}/files/{}", destination_.resource(), destination_.file);
    const std::string body = fmt::format(R"({{"@install":{{"state":"start","parameters":{{{}}}}}}})", parameters);
    co_return co_await tray_.web.send(io::Method::post, path, body);
  }

  [[nodiscard]] Success conclude(const SwitchJob& job) const {
    if (job.state == SwitchJob::State::succeeded) return {};
    fail(fmt::format("installing {} failed in job {}: {}", destination_.file, job.number, printable(job.text, 400)));
  }

  Attempt& attempt_;
  Destination destination_;
  SwitchTray tray_;
  std::string boot_;
  std::vector<SwitchJob> jobs_;
};

}  // namespace

io::Task<Success> copy_to_switch(Attempt& attempt) {
  const Destination destination{attempt};
  SwitchTray tray{attempt, attempt.device()};
  // A file that is there may be cut short, so it is copied again; but not from under an install.
  bool is_there = false;
  if (!destination.is_whole()) is_there = co_await holds_file(tray, destination);
  if (is_there || destination.is_whole()) co_await tray.await_rest(attempt);

  const Reading before{{"file_was_there", is_there ? "yes" : "no"}};
  const std::optional<std::string> url = url_for_switch(attempt, destination);
  if (url) attempt.uploaded();
  std::string effect = url ? "fetch " + *url : "copy " + destination.file;
  co_await attempt.intend(std::move(effect), before);
  io::Task<> transfer =
      url ? fetch_from_mirror(attempt, tray, destination, *url) : upload(attempt, tray, destination, is_there);
  co_await std::move(transfer);
  if (destination.is_whole()) {
    co_await fetch(attempt, tray, destination, "file://" + destination.remote_path());
    co_return Success();
  }
  const bool arrived = co_await holds_file(tray, destination);
  if (!arrived) fail(fmt::format("{} was copied, and NVUE does not list it", destination.remote_path()));
  co_return Success();
}

io::Task<> require_room(Errand& errand, const Device& device, std::vector<SwitchImage> images) {
  const std::string volume = "/host";
  SwitchTray tray{errand, device};
  const std::uint64_t free = co_await host::read_free_bytes(tray.shell, volume);
  std::uint64_t needed = 0;
  for (const SwitchImage& one : images) needed += size_of_image(one.image->file);
  for (const SwitchImage& one : images) {
    const Destination destination{one.firmware, *one.image};
    if (needed <= free || destination.is_whole()) continue;
    // An earlier copy is overwritten.
    const bool is_there = co_await holds_file(tray, destination);
    if (is_there) needed -= size_of_image(one.image->file);
  }
  if (needed > free) refuse(host::describe_shortage(volume, free, "the images with their way back need", needed));
}

io::Task<Success> install_on_switch(Attempt& attempt) {
  Installation installation{attempt};
  co_return co_await installation.run();
}

}  // namespace podwave::adapters::nvidia
