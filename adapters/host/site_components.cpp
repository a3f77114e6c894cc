#include "adapters/host/site_components.hpp"

#include <fmt/core.h>

#include "adapters/access/versions.hpp"
#include "adapters/host/delivery.hpp"
#include "adapters/host/jobs.hpp"
#include "adapters/host/site_command.hpp"
#include "adapters/io/seal.hpp"
#include "adapters/site/hooks.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::host {
namespace {

using Purpose = SiteCommand::Purpose;
using Place = SiteCommand::Place;

/// The Reading's key for what ran before the command. An intent that has it was one to start the command.
constexpr const char* found_key = "found";

std::string no_install_command(const Component& component) {
  return fmt::format("the profile gives {} no `install` command", component.name);
}

void require_unbroken_seal(const Image& image) {
  if (const auto broken = io::find_broken_seal(image.file)) refuse(*broken);
}

/// One run of the install or the activation command.
class Change {
 public:
  Change(Attempt& attempt, Purpose purpose)
      : attempt_(attempt),
        component_(*attempt.action().component),
        command_(purpose, attempt.device(), component_, environment_of_change(attempt)),
        subject_(fmt::format("the {} command of {}", name_of(purpose), component_.name)),
        can_read_(!own_setting(component_, "version").empty()) {}

  io::Task<Success> run() {
    try {
      co_return co_await carry_out();
    } catch (const Failed& failed) {
      // The engine forgets the Reading of a refused step, which would then run the command again.
      if (failed.kind != Failure::Kind::refused || !attempt_.seen(found_key) || could_not_start_) throw;
      throw Failed(Failure::Kind::unknown, fmt::format("{} may have run: {}", subject_, failed.what()));
    }
  }

 private:
  io::Task<Success> carry_out() {
    if (command_.place == Place::host) {
      runner_.emplace(attempt_);
      if (command_.purpose == Purpose::install && attempt_.action().target->image) {
        delivery_.emplace(attempt_, runner_->shell());
      }
    }
    std::string doubt;
    try {
      const std::optional<io::CommandOutput> result = co_await run_once();
      if (!result) co_return noted("already installed");
      // A command that a signal ended may have got anywhere.
      if (result->status > 128) attempt_.give_up(describe(*result));
      if (result->status != 0) failure_ = fmt::format("{} failed ({})", subject_, describe(*result));
    } catch (const Failed& failed) {
      const bool is_doubtful = failed.kind == Failure::Kind::passing || failed.kind == Failure::Kind::unknown;
      if (!is_doubtful || !attempt_.seen(found_key)) throw;
      doubt = failed.what();
    }
    if (!failure_.empty()) fail(failure_);
    if (!doubt.empty()) co_return co_await settle(doubt);
    if (command_.purpose == Purpose::install || !can_read_) co_return Success();
    const std::string lacking = co_await await_version();
    if (!lacking.empty()) fail(fmt::format("after {}, {}", subject_, lacking));
    co_return Success();
  }

  [[nodiscard]] bool is_wanted(const std::optional<std::string>& version) const {
    return belong_to({{component_.inventory_id, version}}, *attempt_.action().target);
  }

  /// Nothing if it need not run.
  io::Task<std::optional<io::CommandOutput>> run_once() {
    if (runner_) {
      auto earlier = co_await runner_->earlier_result();
      if (earlier) co_return earlier;
    } else if (attempt_.seen(found_key)) {
      attempt_.give_up("podwave did not see it end");
    }
    co_await look();
    // On the way back, a newer image may be waiting behind the version that runs.
    if (command_.purpose == Purpose::install && !attempt_.action().downgrade && is_wanted(version_)) {
      co_return std::nullopt;
    }
    const Reading before{{found_key, version_.value_or("")}};
    const std::string effect = "run " + subject_;
    if (runner_) co_return co_await run_on_host(effect, before);

    const auto& image = attempt_.action().target->image;
    if (image) {
      require_unbroken_seal(*image);
      command_.environment["PODWAVE_IMAGE"] = std::filesystem::absolute(image->file).string();
    }
    co_await attempt_.intend(effect, before);
    io::CommandResult result = co_await command_.run_on_controller(attempt_, attempt_.action().allowed);
    // The command opens the file itself, so a change under it can only be found afterwards.
    if (result && image) require_unbroken_seal(*image);
    if (result) co_return std::move(*result);
    could_not_start_ = result.error().kind == io::Fault::Kind::unreachable;
    if (could_not_start_) refuse(result.error().message);
    attempt_.give_up(describe_unfinished(result.error()));
  }

  io::Task<io::CommandOutput> run_on_host(std::string effect, Reading before) {
    if (!delivery_) co_return co_await runner_->run(effect, command_.command_line(), before);
    co_await delivery_->send();
    command_.environment["PODWAVE_IMAGE"] = delivery_->path();
    co_return co_await runner_->run(effect, delivery_->tidied_after(command_.command_line()), before);
  }

  /// A chip that tells no version may be just the one that needs an install.
  io::Task<> look() {
    version_.reset();
    trouble_ = "it tells no version";
    if (!can_read_) co_return;
    try {
      version_ = co_await read_site_version(attempt_, attempt_.device(), component_);
      if (version_) trouble_ = "it runs " + *version_;
    } catch (const Failed& failed) {
      if (failed.kind == Failure::Kind::refused) throw;
      trouble_ = failed.what();
    }
  }

  /// Returns what is there instead, if the version does not come.
  io::Task<std::string> await_version() {
    // An activation may restart the host.
    attempt_.expect_restart(attempt_.action().allowed);
    Watch watch = Watch::for_state(attempt_, attempt_.action().allowed);
    while (co_await watch.next()) {
      co_await look();
      if (is_wanted(version_)) co_return "";
    }
    co_return trouble_;
  }

  /// Only a version that has changed to the wanted one proves that the command worked.
  io::Task<Success> settle(std::string doubt) {
    const bool can_tell = can_read_ && !is_wanted(attempt_.seen(found_key));
    if (can_tell) {
      const std::string lacking = co_await await_version();
      if (lacking.empty()) co_return noted(fmt::format("{} left no result, but the version is there", subject_));
    }
    attempt_.give_up(fmt::format("the outcome of {} is unknown, so it is not run again: {}", subject_, doubt));
  }

  Attempt& attempt_;
  const Component& component_;
  SiteCommand command_;
  std::string subject_;
  bool can_read_;
  /// Only for a command that runs on the host.
  std::optional<JobRunner> runner_;
  std::optional<Delivery> delivery_;
  std::string failure_;
  bool could_not_start_ = false;
  // As of the last look.
  std::optional<std::string> version_;
  std::string trouble_;
};

}  // namespace

io::Task<> probe_by_command(Probing probing) {
  for (const auto& handled : probing.handled_by("command.install")) {
    const Component& component = *handled.first;
    if (own_setting(component, "install").empty()) {
      probing.found.obstacles[component.name] = no_install_command(component);
    }
  }
  std::vector<std::string> errors;
  for (const Component& component : probing.profile.components) {
    if (component.role != probing.device.role || own_setting(component, "version").empty()) continue;
    std::optional<std::string> version;
    try {
      version = co_await read_site_version(probing.errand, probing.device, component);
      probing.found.inventory[component.inventory_id] = version;
    } catch (const Failed& failed) {
      errors.emplace_back(failed.what());
    }
  }
  if (!errors.empty()) fail(join(errors, "; "));
}

io::Task<Success> install_by_command(Attempt& attempt) {
  const Action& action = attempt.action();
  if (own_setting(*action.component, "install").empty()) refuse(no_install_command(*action.component));
  Change change{attempt, Purpose::install};
  co_return co_await change.run();
}

io::Task<Success> activate_by_command(Attempt& attempt) {
  if (own_setting(*attempt.action().component, "activate").empty()) co_return noted("it has no activation command");
  Change change{attempt, Purpose::activate};
  co_return co_await change.run();
}

std::vector<std::string> command_tools(const Prospect& prospect) {
  if (own_setting(*prospect.component, "runs_on") == name_of(Place::controller)) return {};
  if (!prospect.target->image) return {"flock", "setsid"};
  return {"flock", "setsid", "sha256sum", "chown"};
}

io::Task<> check_commands(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                          std::vector<std::string>& problems) {
  for (const Prospect& prospect : prospects) {
    const SiteCommand command{Purpose::install, device, *prospect.component, {}};
    if (command.text.empty()) refuse(no_install_command(*prospect.component));
    if (command.place == Place::controller || !prospect.target->image) continue;
    const std::span<const Prospect> this_one{&prospect, 1};
    co_await check_fetching(errand, device, this_one, problems);
    Shell shell{errand, os_of(device)};
    co_await require_room_for(shell, *prospect.target->image);
  }
}

}  // namespace podwave::adapters::host
