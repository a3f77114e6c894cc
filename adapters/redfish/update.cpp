#include "adapters/redfish/update.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/mirror.hpp"
#include "adapters/access/parsing.hpp"
#include "adapters/redfish/bmc_restart.hpp"
#include "adapters/redfish/delivery.hpp"
#include "adapters/redfish/update_outcome.hpp"

namespace podwave::adapters::redfish {
namespace {

using namespace std::chrono_literals;
using Kind = UpdateOutcome::Kind;

/// Some BMCs take two minutes to go down.
constexpr Duration time_to_go_down = 4min;
constexpr Duration pause_when_turned_away = 30s;

/// Brings one image onto one server.
class Update {
 public:
  explicit Update(Attempt& attempt)
      : attempt_(attempt),
        target_(*attempt.action().target),
        file_(attempt.image().file),
        server_(attempt),
        activity_(attempt, server_),
        release_(attempt.seen("release").value_or("")),
        tries_mirror_(attempt.seen("mirror").has_value()) {}

  io::Task<Success> run() {
    if (attempt_.seen("tasks")) attempt_.expect_restart(attempt_.action().allowed);
    co_await server_.discover();
    std::optional<Failed> failure;
    std::string note;
    try {
      note = co_await write();
    } catch (const Failed& failed) {
      failure = failed;
      // The BMC has judged the mirror's file, which need not be the release's.
      if (tries_mirror_ && failed.kind == Failure::Kind::rejected) failure->kind = Failure::Kind::passing;
    }
    const std::string complaint = co_await release();
    // As the outcome is unknown, the next attempt gets the reading, and with it what is still to be put back.
    if (!complaint.empty() && (!failure || failure->kind == Failure::Kind::passing)) {
      attempt_.give_up((failure ? failure->what() : "the image is written") + complaint);
    }
    if (failure) {
      const std::string source = tries_mirror_ ? "; it was to come from the pod's mirror" : "";
      throw Failed(failure->kind, failure->what() + source + complaint);
    }
    if (part_of(server_.settings) == Part::bmc) {
      remember_update(server_, attempt_.seen("tasks") && has_restarted(attempt_, server_, activity_));
    }
    co_return noted(std::move(note));
  }

 private:
  io::Task<std::string> write() {
    UpdateOutcome outcome{.kind = Kind::no_trace};
    if (attempt_.seen("tasks")) {
      outcome = co_await await_outcome(attempt_, server_, activity_, part_of(server_.settings));
    } else {
      outcome.sight = co_await await_rest();
      // On the way back, a newer image may be waiting behind the one that runs.
      const Firmware& firmware = outcome.sight.firmware;
      if (target_.is_met_by(firmware.running) && !attempt_.action().downgrade &&
          other_waiting_version(firmware, attempt_.action()).empty()) {
        co_return "already installed";
      }
    }
    require_no_other_image(outcome);
    service_ = co_await read_update_service(server_);
    // As with hosts, only the first try uses a mirror. What it has begun is finished by the same recipe.
    tries_mirror_ = tries_mirror_ && (outcome.kind != Kind::no_trace || attempt_.seen("started"));
    const bool shuns_mirror = attempt_.action().id.attempt > 1 && !tries_mirror_;
    const Result<Recipe, std::string> recipe =
        make_recipe(server_, service_, outcome.sight.firmware, server_.settings, shuns_mirror);
    if (!recipe && outcome.kind != Kind::no_trace) co_return outcome.note;
    if (!recipe) refuse(recipe.error());
    recipe_ = *recipe;

    if (!attempt_.seen("started")) {
      outcome = co_await repeat(&Update::upload, std::move(outcome));
      if (outcome.kind == Kind::identical) co_return outcome.note;
      // So far the image has only been verified.
      if (recipe_.apply_time == ApplyTime::on_start_request) outcome.kind = Kind::no_trace;
    }
    outcome = co_await repeat(&Update::start, std::move(outcome));
    if (recipe_.part != Part::bmc || recipe_.restart == BmcRestart::on_request) co_return outcome.note;
    co_return co_await await_own_restart();
  }

  io::Task<Sight> await_rest() {
    return activity_.await_rest(Watch::for_state(attempt_, attempt_.action().allowed), Activity::Gaps::wait);
  }

  /// Sends a request until it has left a trace.
  io::Task<UpdateOutcome> repeat(io::Task<Answer> (Update::*send)(const Sight&), UpdateOutcome outcome) {
    for (int sends = 0; outcome.kind == Kind::no_trace; ++sends) {
      if (sends == most_sends) fail(fmt::format("the update did not begin: {}", trouble_));
      const Answer answer = co_await (this->*send)(outcome.sight);
      trouble_ = trouble_in(answer);
      if (answer && is_turned_away(*answer)) {
        co_await attempt_.sleep_for(pause_when_turned_away * (sends + 1));
        outcome.sight = co_await await_rest();
        continue;
      }
      if (is_accepted(answer)) co_await record_acceptance(*answer);
      // Some BMCs answer with an error, and have taken the image all the same.
      outcome = co_await await_outcome(attempt_, server_, activity_, recipe_.part);
      if (outcome.kind != Kind::no_trace || !answer) continue;
      const Firmware& firmware = outcome.sight.firmware;
      if (answer->status != 409 || !(target_.is_met_by(firmware.running) || has_staged(firmware, target_)))
        reject(trouble_);
      outcome.kind = Kind::identical;
      outcome.note = "the device already held this image";
    }
    require_no_other_image(outcome);
    const Firmware& held = outcome.sight.firmware;
    if (tries_mirror_ && outcome.kind == Kind::identical && !target_.is_met_by(held.running) &&
        !has_staged(held, target_))
      fail("its BMC says that it holds this image already, and does not list its version");
    co_return outcome;
  }

  /// An image that was not written has not replaced one that waits.
  void require_no_other_image(const UpdateOutcome& outcome) const {
    if (outcome.kind != Kind::identical) return;
    const std::string other = other_waiting_version(outcome.sight.firmware, attempt_.action());
    if (other.empty()) return;
    reject(fmt::format("its BMC will not write {} again, and {} waits to start at the next restart",
                       file_.filename().string(), other));
  }

  /// What a BMC has against a fetch may not hold for a push.
  [[noreturn]] void refuse_request(const std::string& message) const {
    if (tries_mirror_) fail(message);
    refuse(message);
  }

  /// Whether the request had no effect, and may work later. Throws if it had none and never will.
  bool is_turned_away(const Reply& reply) {
    if (reply.ok()) return false;
    if (tells_of_licence(reply.complaint)) refuse_request("its BMC lacks the licence for updates: " + reply.complaint);
    if (names_error(reply.body, "OemFirmwareAlreadyInUpdateMode")) {
      refuse("its BMC holds an upload that nobody has started; restart the BMC to drop it: " + reply.complaint);
    }
    if (reply.status == 412 || reply.status == 413 || names_error(reply.body, "PayloadTooLarge"))
      reject(reply.complaint);
    if (names_error(reply.body, "InsufficientStorage")) fail(reply.complaint);
    if (blames_parameters(reply.body)) {
      const bool names_force = std::ranges::any_of(reply.body.strings(),
                                                   [](std::string_view text) { return contains(text, "ForceUpdate"); });
      if (recipe_.forcing || !names_force)
        refuse_request(reply.complaint + "; see the settings of redfish.update in the profile");
      recipe_.forcing = Forcing::never;
      return true;
    }
    return is_passing_error(reply.body);
  }

  io::Task<Answer> upload(const Sight& sight) {
    require_fit(server_, service_, sight.firmware, recipe_, *attempt_.action().component, file_);
    co_await await_no_claim();
    tries_mirror_ = recipe_.can_push_instead;
    const bool is_forced = recipe_.forcing ? recipe_.forcing == Forcing::always : attempt_.action().downgrade;
    const SharedOptions shared = shared_options(recipe_, service_.resource.body, is_forced);
    // After our own change, the service no longer shows what is to be put back.
    const bool holds_claim = !release_.empty();
    if (!holds_claim) release_ = shared.release;
    const char* verb = recipe_.push == Push::simple_update ? "have the BMC fetch" : "upload";
    co_await announce(fmt::format("{} {}", verb, file_.filename().string()), sight, false);

    // A claim that is on record may not have been sent.
    io::Task<std::string> claiming = holds_claim ? change_service(server_.bmc, shared.claim)
                                                 : claim_service(server_.bmc, shared.claim, service_.resource);
    std::string complaint = co_await std::move(claiming);
    if (!holds_claim && contains(complaint, "HTTP 412")) release_.clear();
    if (complaint.empty()) complaint = co_await change_service(server_.bmc, shared.options);
    if (!complaint.empty()) fail(complaint);
    complaint = co_await change_service(server_.bmc, shared.apply_time);
    // Such a BMC applies its own image at once, whatever it is told.
    const bool ignores_time = server_.rules->pushes_only_bmc && recipe_.part == Part::bmc;
    if (!complaint.empty() && !ignores_time) fail(complaint);
    co_return co_await deliver(server_.bmc, recipe_, file_, is_forced, attempt_.action().upload_rate);
  }

  io::Task<Answer> start(const Sight& sight) {
    const std::string path =
        server_.bmc.path_of(service_.resource.body["Actions"]["#UpdateService.StartUpdate"]["target"].text());
    co_await announce(fmt::format("start the update with {}", file_.filename().string()), sight, true);
    co_return co_await server_.bmc.send(io::Method::post, path, "{}");
  }

  io::Task<> announce(std::string effect, const Sight& sight, bool is_start) {
    Reading reading = reading_of(server_, sight);
    if (!release_.empty()) reading["release"] = release_;
    if (tries_mirror_) reading["mirror"] = "yes";
    if (is_start) reading["started"] = "yes";
    co_await attempt_.intend(std::move(effect), std::move(reading));
    activity_.saw_outage = false;
  }

  /// With this on record, no later attempt takes a task that has vanished for an upload that never arrived.
  io::Task<> record_acceptance(const Reply& reply) {
    // A mirror that is only used for want of a push may lie behind the same links as the controller.
    if (recipe_.push != Push::simple_update || is_mirror(attempt_.setting(source_setting))) attempt_.uploaded();
    if (recipe_.part == Part::bmc) attempt_.expect_restart(attempt_.action().allowed);
    Reading reading = *attempt_.action().before;
    note_acceptance(reading, handle_in(server_.bmc, reply), reply.status);
    co_await attempt_.intend_to_undo("follow the update that the BMC has accepted", std::move(reading));
  }

  io::Task<> await_no_claim() {
    if (recipe_.push != Push::http_push || !release_.empty()) co_return;
    Watch watch = Watch::for_state(attempt_, attempt_.patience(), relaxed);
    while (is_claimed(service_.resource.body)) {
      const bool in_time = co_await watch.next();
      if (!in_time) refuse("another client has left its BMC's HttpPushUriTargetsBusy or HttpPushUriOptionsBusy set");
      service_ = co_await read_update_service(server_);
    }
  }

  /// Returns words for the end of a message, if the service could not be put back.
  io::Task<std::string> release() {
    if (release_.empty()) co_return "";
    std::string complaint;
    try {
      co_await attempt_.intend_to_undo("put the update service's options back",
                                       attempt_.action().before.value_or(Reading()));
      complaint = co_await change_service(server_.bmc, release_);
    } catch (const Failed& failed) {
      complaint = failed.what();
    }
    co_return complaint.empty() ? "" : fmt::format("; its UpdateService still needs {} ({})", release_, complaint);
  }

  io::Task<std::string> await_own_restart() {
    const Instant should_be_down = attempt_.now() + time_to_go_down;
    Watch watch = Watch::for_state(attempt_, attempt_.action().allowed, relaxed);
    for (bool is_up = true; !is_up || !has_restarted(attempt_, server_, activity_);) {
      if (is_up && attempt_.now() >= should_be_down) co_return "the BMC has not restarted by itself";
      const bool in_time = co_await watch.next();
      if (!in_time) attempt_.give_up("its BMC is not back from the restart that follows its update");
      const std::optional<Sight> sight = co_await activity_.look();
      is_up = sight.has_value();
    }
    const long entries = parse_integer(attempt_.seen("entry_count").value_or("")).value_or(0);
    co_await activity_.await_ready(static_cast<std::size_t>(entries));
    co_return "the BMC has restarted by itself";
  }

  Attempt& attempt_;
  const Target& target_;
  std::filesystem::path file_;
  Server server_;
  Activity activity_;
  /// The PATCH that undoes ours.
  std::string release_;
  /// The BMC was told to fetch, and the next try can push.
  bool tries_mirror_;
  UpdateService service_;
  Recipe recipe_;
  std::string trouble_;
};

}  // namespace

io::Task<Success> update_firmware(Attempt& attempt) {
  Update update(attempt);
  co_return co_await update.run();
}

io::Task<> check_updates(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                         std::vector<std::string>& problems) {
  const Profile& profile = *prospects.front().profile;
  Server server(errand, device, profile);
  co_await server.discover();
  const UpdateService service = co_await read_update_service(server);
  if (!service.obstacle.empty()) refuse(service.obstacle);
  Collection entries = co_await read_collection(server.bmc, firmware_inventory_path);
  const Firmware firmware(std::move(entries), server.manager, server.system);
  for (const Prospect& prospect : prospects) {
    for (const Target* target : {prospect.target, prospect.way_back}) {
      if (target == nullptr || !target->image) continue;
      try {
        const auto recipe =
            make_recipe(server, service, firmware, {profile, device.role, prospect.step, prospect.component});
        if (!recipe) refuse(recipe.error());
        require_fit(server, service, firmware, *recipe, *prospect.component, target->image->file);
      } catch (const Failed& failed) {
        add_problem(problems, failed.what());
      }
    }
  }
}

}  // namespace podwave::adapters::redfish
