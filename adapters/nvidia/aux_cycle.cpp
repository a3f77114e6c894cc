#include "adapters/nvidia/aux_cycle.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/restart.hpp"
#include "adapters/nvidia/tray.hpp"
#include "adapters/nvidia/tray_power.hpp"
#include "adapters/redfish/collection.hpp"
#include "adapters/redfish/connect.hpp"

namespace podwave::adapters::nvidia {
namespace {

using namespace std::chrono_literals;

constexpr const char* second_cycle = "second_cycle";

/// How many firmware entries the BMC lists.
struct Census {
  long of_hmc = 0;
  long of_erots = 0;
};

io::Task<Census> take_census(Web& bmc) {
  const redfish::Collection entries = co_await redfish::list_collection(bmc, redfish::firmware_inventory_path);
  Census census;
  for (const Json& entry : entries.members) {
    if (controller_of(redfish::id_of(entry)) == Controller::hmc) ++census.of_hmc;
    if (contains(redfish::id_of(entry), "ERoT_")) ++census.of_erots;
  }
  co_return census;
}

/// From before the first cycle.
Census census_seen(const Attempt& attempt) {
  const auto number = [&](std::string_view key) { return parse_integer(attempt.seen(key).value_or("")).value_or(0); };
  return {.of_hmc = std::max(number("hmc_entries"), 1L), .of_erots = number("erot_entries")};
}

class AuxPower : public Restartable {
 public:
  AuxPower(Attempt& attempt, Web& bmc) : attempt_(attempt), bmc_(bmc) {}

  io::Task<Reading> prepare() override {
    Reading reading;
    for (const char* key : {"hmc_entries", "erot_entries", second_cycle}) {
      if (const auto earlier = attempt_.seen(key)) reading[key] = *earlier;
    }
    co_await power_off(attempt_, bmc_);
    co_await await_no_flash(attempt_, bmc_);
    path_ = co_await find_aux_reset(bmc_);
    if (path_.empty()) refuse(no_aux_reset);
    const redfish::Collection chassis = co_await redfish::read_collection(bmc_, redfish::chassis_path);
    co_await await_background_copies(attempt_, bmc_, chassis.members);
    const Census census = co_await take_census(bmc_);
    reading.emplace("hmc_entries", std::to_string(census.of_hmc));
    reading.emplace("erot_entries", std::to_string(census.of_erots));
    reading[boot] = co_await read_last_reset(bmc_, Controller::bmc);
    co_return reading;
  }

  io::Task<Answer> request() override { return bmc_.send(io::Method::post, path_, R"({"ResetType":"AuxPowerCycle"})"); }

  io::Task<std::optional<std::string>> boot_mark() override {
    const Json manager = co_await bmc_.glance(manager_path(Controller::bmc));
    if (!manager) co_return std::nullopt;
    co_return std::string{manager["LastResetTime"].text()};
  }

 private:
  Attempt& attempt_;
  Web& bmc_;
  std::string path_;
};

io::Task<Census> await_entries(Web& bmc, Watch watch, Census expected) {
  Census census;
  while (co_await watch.next()) {
    const bool was_away = census.of_hmc == 0;
    census = co_await take_census(bmc);
    if (census.of_hmc >= expected.of_hmc && census.of_erots >= expected.of_erots) break;
    // New firmware may list fewer entries, so the rest get only a while.
    if (was_away && census.of_hmc > 0) watch.allow(2min);
  }
  co_return census;
}

/// Empty if the tray can do without whatever is missing. The versions gate judges that.
std::string loss_in(const Census& census, const Census& expected) {
  if (census.of_hmc == 0) return "the HMC did not come back";
  if (census.of_erots >= expected.of_erots) return "";
  return fmt::format("only {} of {} ERoTs came back", census.of_erots, expected.of_erots);
}

}  // namespace

io::Task<Success> cycle_aux_power(Attempt& attempt) {
  Web bmc = redfish::connect(attempt);
  AuxPower power{attempt, bmc};
  for (;;) {
    const Watch watch = co_await restart_once(attempt, power, "cycle the AUX power");
    const Census expected = census_seen(attempt);
    const Census census = co_await await_entries(bmc, watch, expected);
    const std::string loss = loss_in(census, expected);
    if (loss.empty() && census.of_hmc >= expected.of_hmc) co_return noted(attempt.seen(second_cycle).value_or(""));
    if (loss.empty()) {
      co_return noted(
          fmt::format("the HMC lists {} firmware entries, and listed {} before", census.of_hmc, expected.of_hmc));
    }
    // A new attempt would count what is left, and take that for the whole.
    if (attempt.seen(second_cycle)) reject(loss + " after two AUX cycles");

    Reading again = attempt.action().before.value_or(Reading{});
    again[second_cycle] = "cycled twice, since at first " + loss;
    again[Restartable::boot] = co_await read_last_reset(bmc, Controller::bmc);
    co_await attempt.intend("cycle the AUX power once more: " + loss, std::move(again));
  }
}

}  // namespace podwave::adapters::nvidia
