#include "adapters/emulator/bmc/service.hpp"

#include <fmt/core.h>

#include "adapters/emulator/bmc/durations.hpp"
#include "adapters/emulator/bmc/resources.hpp"
#include "adapters/emulator/devices/pod.hpp"

namespace podwave::emulator::bmc {
namespace {

constexpr Duration for_good = std::chrono::years(100);
constexpr std::uint64_t small_image_bytes = std::uint64_t{16} << 10;

void frame(const Service& service, const Request& request, Reply& reply) {
  if (reply.body.empty()) return;
  if (service.has(Quirk::chunks_replies)) reply.headers.emplace_back("transfer-encoding", "chunked");
  if (!service.has(Quirk::compresses)) return;
  const std::string_view accepted = request.header("accept-encoding");
  if (accepted.find("gzip") != std::string_view::npos) reply.headers.emplace_back("content-encoding", "gzip");
  if (accepted == "identity" && request.is_get()) reply = {.status = 406};
}

}  // namespace

Service::Service(ComputeTray& tray, const Design& design)
    : tray_(tray),
      design_(design),
      dialect_(dialect_of(tray.spec(), design)),
      manner_(manner_of(dialect_)),
      quirks_(quirks_of_device()),
      luck_(tray.world().luck_of(tray.name(), "bmc")),
      up_at_(tray.first_started()),
      is_baseboard_cut_off_(has(Quirk::baseboard_unreachable)),
      settings_{.apply_time = std::string(manner_.apply_times.empty() ? "Immediate" : manner_.apply_times.front()),
                .are_targets_busy = has(Quirk::busy_flag_taken)},
      doorman_(*this),
      flasher_(*this) {}

Service::Quirks Service::quirks_of_device() const {
  Quirks quirks;
  const auto add = [&quirks](Quirk quirk) { quirks.set(static_cast<std::size_t>(quirk)); };
  for (const Quirk quirk : manner_.quirks) add(quirk);
  for (std::size_t index = 0; index < quirks.size(); ++index) {
    if (tray_.has(static_cast<Quirk>(index))) quirks.set(index);
  }
  // A twin is updated the way that the real device will be.
  const std::string_view push = tray_.spec().trait("push");
  if (push == "http-push" || push == "simple-update") add(Quirk::no_multipart);
  if (push == "simple-update") add(Quirk::no_raw_push);
  return quirks;
}

bool Service::once(Quirk quirk, int times) {
  return has(quirk) && strikes_[quirk]++ < times;
}

std::string Service::system_path() const {
  return fmt::format("{}/{}", systems_path, manner_.system);
}

std::string Service::manager_path() const {
  return fmt::format("{}/{}", managers_path, manner_.manager);
}

std::string Service::chassis_path() const {
  return fmt::format("{}/{}", all_chassis_path, manner_.chassis);
}

std::string_view Service::baseboard_root() const {
  return has_baseboard_apart() ? "/redfish/v1/Oem/Supermicro/MI355X" : root_path;
}

std::string_view Service::multipart_uri() const {
  const bool is_too_old = has(Quirk::methods_change) && !tray_.is_updated(Component::tray_bmc);
  return is_too_old || has(Quirk::no_multipart) ? "" : manner_.multipart_uri;
}

std::string_view Service::raw_uri() const {
  return has(Quirk::methods_change) || has(Quirk::no_raw_push) ? "" : manner_.raw_uri;
}

std::string_view Service::simple_uri() const {
  const bool is_too_new = has(Quirk::methods_change) && tray_.is_updated(Component::tray_bmc);
  return is_too_new || has(Quirk::no_simple_update) ? "" : manner_.simple_uri;
}

std::uint64_t Service::largest_image() const {
  return has(Quirk::small_image_limit) ? small_image_bytes : manner_.largest_image;
}

bool Service::shows_wait_for_boot() const {
  return has(Quirk::waits_scheduled) || has(Quirk::waits_starting) || has(Quirk::waits_paused) ||
         has(Quirk::waits_running);
}

bool Service::is_listening() const {
  const Duration up_for = tray_.now() - up_at_;
  const bool has_relapsed =
      has(Quirk::flickers_after_restart) && up_for >= takes::flicker && up_for < 3 * takes::flicker;
  return up_for >= Duration::zero() && !has_relapsed;
}

bool Service::is_half_awake() const {
  return has(Quirk::flickers_after_restart) && tray_.now() < up_at_ + 4 * takes::flicker;
}

bool Service::is_lost(Place place) const {
  if (tray_.pod().flaw() != BadRelease::bmc_lost) return false;
  return std::ranges::any_of(
      tray_.items(), [&](const Item& item) { return place_of(item) == place && tray_.is_updated(item.component); });
}

void Service::go_down() {
  const Duration delay = has(Quirk::slow_to_go_down) ? takes::slow_to_go_down : takes::going_down;
  tray_.world().agenda().after(delay, [this, restarts = restarts_] {
    if (restarts != restarts_) return;
    judge_power_cut("a restart of the BMC");
    is_baseboard_cut_off_ = false;
    restart(luck_.vary(benchmark::bmc_restart));
  });
}

void Service::restart(Duration away) {
  ++restarts_;
  flasher_.stop();
  flasher_.activate(Place::bmc);
  // OpenBMC keeps its sessions on disk.
  if (dialect_ != Dialect::openbmc) doorman_.end_sessions();
  up_at_ = std::max(up_at_, tray_.now() + (will_lose_address_ || is_lost(Place::bmc) ? for_good : away));
}

bool Service::has_baseboard_apart() const {
  return design_.baseboard == Design::Baseboard::amd && dialect_ == Dialect::supermicro;
}

bool Service::is_baseboard_up() const {
  return has_baseboard() && !is_baseboard_cut_off_ && tray_.now() >= baseboard_up_at_;
}

const Image& Service::shown(std::size_t item) const {
  const bool lags = tray_.now() < version_shows_at_ && place_of(tray_.items()[item]) == Place::baseboard;
  return lags ? flasher_.previous(item) : tray_.running(item);
}

void Service::start_baseboard(Duration away) {
  const bool changes = flasher_.has_waiting(Place::baseboard);
  flasher_.activate(Place::baseboard);
  baseboard_up_at_ = tray_.now() + (is_lost(Place::baseboard) ? for_good : away);
  is_baseboard_cut_off_ = once(Quirk::baseboard_stays_away);
  if (changes && has(Quirk::bundle_version_lags)) version_shows_at_ = baseboard_up_at_ + takes::version_lag;
}

bool Service::can_power_host() const {
  return tray_.now() >= host_powerable_at_;
}

void Service::power_on() {
  if (!tray_.host().is_off() || !can_power_host()) return;
  if (design_.baseboard == Design::Baseboard::hgx) {
    start_baseboard(Duration::zero());
  } else if (has_baseboard_apart() && flasher_.has_waiting(Place::baseboard)) {
    const Duration shortest_shutdown = scaled(benchmark::host_shutdown, 0.9);
    const bool has_drained = tray_.now() - off_since_ >= shortest_shutdown + takes::dc_hold;
    if (has_drained) start_baseboard(luck_.vary(design_.baseboard_start));
  }
  tray_.host().power_on();
}

void Service::cycle_ac(std::string_view what, bool then_on) {
  tray_.cycle_power(what);
  if (!then_on) return;
  tray_.world().agenda().at(host_powerable_at_, [this] { power_on(); });
}

void Service::on_power_cycle() {
  judge_power_cut("a power cycle");
  const double spread = luck_.spread();
  restart(scaled(benchmark::aux_until_bmc, spread));
  const Duration away = scaled(has_baseboard() ? design_.baseboard_start : benchmark::aux_until_bmc, spread);
  start_baseboard(away);
  host_powerable_at_ = tray_.now() + away;
}

void Service::judge_power_cut(std::string_view what) const {
  if (!flasher_.is_writing()) return;
  tray_.count(Violation::Kind::power_cut_during_flash, fmt::format("{} while firmware was being written", what));
}

std::optional<std::string> Service::fragile_work() const {
  if (!flasher_.is_writing(Place::host) && !flasher_.is_writing(Place::baseboard)) return {};
  return "while firmware was being written";
}

std::optional<std::string_view> Service::unfinished_work() const {
  if (flasher_.is_writing()) return being_written;
  for (const Place place : {Place::bmc, Place::host, Place::baseboard}) {
    if (flasher_.has_waiting(place)) return awaiting_activation;
  }
  return {};
}

std::optional<Reply> Service::route(const Request& request) {
  if (auto reply = doorman_.answer(request)) return reply;
  if (request.is_get()) return read(*this, request);
  if (once(Quirk::not_ready_twice, 2)) {
    return redfish::error(400,
                          dialect_ == Dialect::dell ? "IDRAC.2.8.SYS518" : "iLO.2.15.InvalidOperationForSystemState",
                          "The operation cannot be performed in the present state.");
  }
  if (has(Quirk::forbids_in_html)) {
    return Reply{.status = 403,
                 .body = "<html><head><title>403 - Forbidden</title></head><body><h1>Forbidden</h1></body></html>",
                 .headers = {{"content-type", "text/html"}}};
  }
  if (request.method == "PATCH" && request.path == update_service_path) return patch_update_service(*this, request);
  if (request.method != "POST") return redfish::not_allowed();
  if (!request.header("if-match").empty() && dialect_ == Dialect::dell) {
    return redfish::error(412, "PreconditionFailed", "An action takes no If-Match.");
  }
  if (is_update(*this, request)) return update(*this, request);
  return reset(*this, request);
}

std::optional<Reply> Service::answer(const Request& request) {
  if (luck_.strikes(&benchmark::FaultRates::bmc_restarts)) {
    restart(luck_.vary(benchmark::bmc_restart));
    return {};
  }
  if (request.is_on_used_connection && has(Quirk::resets_used_connections)) return {};
  std::optional<Reply> reply = route(request);
  if (reply) frame(*this, request, *reply);
  return reply;
}

std::function<std::unique_ptr<Bmc>(ComputeTray&)> standard_bmc(const Design& design) {
  return [design](ComputeTray& tray) { return std::make_unique<Service>(tray, design); };
}

}  // namespace podwave::emulator::bmc
