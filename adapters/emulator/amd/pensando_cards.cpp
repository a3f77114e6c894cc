#include "adapters/emulator/amd/pensando_cards.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/linux/packages.hpp"
#include "adapters/emulator/devices/pod.hpp"
#include "adapters/emulator/devices/web/urls.hpp"
#include "adapters/emulator/lab_release.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

using namespace std::chrono_literals;

/// A tray's tools and all of its NICs take five minutes together. The rest is our own model.
constexpr Duration tools_install_time = 1min;
constexpr Duration nics_write_time = 4min;
constexpr Duration dpu_write_time = 10s;
constexpr Duration nics_reset_time = 30s;
/// A host that stays off for so long has let its cards' power drain.
constexpr Duration draining_time = 4min;
constexpr std::uint64_t image_bytes = 60'000'000;

const Releases& nic_releases() {
  static const Releases releases{"1.117.1-a-63", "1.117.5-a-56"};
  return releases;
}

/// Errors go to the standard output, and leave the status at 0.
int complain(const shell::Call& call, std::string_view cause) {
  call.print(fmt::format("ERROR: {}\n", cause));
  return 0;
}

struct Kind {
  std::string_view family;
  std::string_view sku;
  int count = 0;
  int first_bus = 0;
};

/// "SKU/ADDRESS" for each card: those that a scan or an earlier run found, or else the model's.
Items::Twins cards_of(const Kind& kind, const DeviceSpec& spec) {
  Items::Twins cards;
  const std::string pattern = fmt::format("{}/*/*", kind.family);
  for (const auto& [id, version] : spec.running ? *spec.running : Versions()) {
    const bool is_one = matches_pattern(pattern, id) && id.find('*') == std::string::npos;
    if (is_one) cards.push_back(id.substr(kind.family.size() + 1));
  }
  if (!cards.empty() || spec.traits || spec.oddities.has(PensandoQuirk::no_cards)) return cards;
  for (int number = 0; number < kind.count; ++number) {
    cards.push_back(fmt::format("{}/0000:{:02x}:00.0", kind.sku, kind.first_bus + 0x10 * number));
  }
  return cards;
}

Fitting fitting_of(Kind nics, std::string_view product, int dpus) {
  const auto items = [=](Items& all, const DeviceSpec& spec) {
    const std::size_t before = all.list.size();
    all.add_in_band("NIC/*", Component::nic, nic_releases(), cards_of(nics, spec));
    all.add_in_band("DPU/*", Component::dpu, {"1.80.0-a-12", "1.80.2-a-4"},
                    cards_of({"DPU", "EMULATED-SALINA", dpus, 0xe6}, spec));
    all.add_in_band("card/*", Component::none, nic_releases(), cards_of({.family = "card"}, spec));
    if (all.list.size() > before) all.add_in_band(std::string(nicctl_item), Component::nic_tools, nic_releases());
  };
  const auto release = [](LabRelease& lab) {
    for (const Component component : {Component::nic_tools, Component::nic, Component::dpu}) {
      const Versions versions = lab.versions_of(component);
      if (versions.empty()) continue;
      const std::string& version = versions.front().second;
      if (component == Component::nic_tools) {
        lab.add(component).packages = {"nicctl=" + version};
      } else {
        const char* kind = component == Component::nic ? "ainic" : "dpu";
        lab.add_opaque(component, fmt::format("{}_fw_{}_{}.tar", kind, name_of(lab.model), version), image_bytes);
      }
    }
  };
  return {items, release, [=](Host& host) { return std::make_unique<PensandoCards>(host, product); }};
}

}  // namespace

PensandoCards::PensandoCards(Host& host, std::string_view nic_product)
    : tray_(host.tray()), nic_product_(nic_product), luck_(tray_.world().luck_of(tray_.name(), "pensando")) {
  for (std::size_t item = 0; item < tray_.items().size(); ++item) {
    const std::string& id = tray_.items()[item].id;
    if (!id.starts_with("NIC/") && !id.starts_with("DPU/") && !id.starts_with("card/")) continue;
    cards_.push_back({item, shell::uuid_from(Random(0, tray_.name() + id).next())});
  }
  if (cards_.empty()) return;
  const std::size_t tools = tray_.position_of(nicctl_item).value();
  host.find<Packages>()->adopt("nicctl", tray_.running(tools).version, tools_install_time,
                               [this, tools](std::string_view version) {
                                 tray_.activate(tools, tray_.world().image(version));
                                 tray_.count_flash(Component::nic_tools);
                               });
}

bool PensandoCards::has_program(std::string_view name) const {
  return name == "nicctl" && !cards_.empty() && !tray_.has(PensandoQuirk::no_tools);
}

std::optional<std::string> PensandoCards::kernel_file(std::string_view path) const {
  if (path != "/sys/module/ionic/version" || cards_.empty()) return {};
  return "25.08.4.004\n";
}

shell::Job PensandoCards::start(shell::Call& call) {
  if (!call.is_root) return shell::ended_with(complain(call, "Root privileges are required"));
  const std::string verb = call.take();
  if (verb == "show") return shell::ended_with(show(call));
  const std::string object = call.take();
  if (verb == "update" && object == "firmware") return update(call);
  if (verb == "reset" && object == "card") return reset(call);
  return shell::ended_with(call.reject(1, verb + " " + object));
}

void PensandoCards::restart(Card& card) {
  if (card.pending == nullptr) return;
  tray_.activate(card.item, std::exchange(card.pending, nullptr));
  card.runs_partition_b = !card.runs_partition_b;
}

void PensandoCards::on_power_on() {
  if (tray_.now() - off_since_ >= draining_time) on_power_cycle();
  for (Card& card : cards_) card.is_on_the_bus = true;
}

void PensandoCards::on_power_cycle() {
  for (Card& card : cards_) restart(card);
  has_qos_ = !tray_.has(PensandoQuirk::loses_qos);
}

std::optional<std::string> PensandoCards::fragile_work() const {
  if (writing_.expired()) return {};
  return "while a card's firmware is written";
}

std::optional<std::string_view> PensandoCards::unfinished_work() const {
  if (!writing_.expired()) return being_written;
  for (const Card& card : cards_) {
    if (!card.is_on_the_bus) return "has lost a card";
    if (card.pending != nullptr && card.pending->version != tray_.running(card.item).version)
      return awaiting_activation;
  }
  return {};
}

std::vector<PensandoCards::Card*> PensandoCards::chosen(shell::Call& call) {
  const auto uuid = call.take_value("-c --card");
  std::vector<Card*> cards;
  for (Card& card : cards_) {
    if (card.is_on_the_bus && uuid.value_or(card.uuid) == card.uuid) cards.push_back(&card);
  }
  return cards;
}

shell::Job PensandoCards::update(shell::Call& call) {
  const std::string path = call.take_value("-i --image").value_or("");
  const std::vector<Card*> cards = chosen(call);
  if (!call.arguments.empty()) co_return call.reject(1, call.arguments.front());
  if (cards.empty()) co_return complain(call, "Invalid card handle");
  const shell::Opened file = call.machine->read(path, true);
  if (!file) co_return complain(call, "Cannot open the file");
  const Versions held = versions_in_image(tray_.world().spec(), last_segment(path), (*file)->text());
  for (Card* card : cards) {
    const auto is_its = [&](const auto& entry) { return matches_pattern(entry.first, item_of(*card).id); };
    const auto entry = std::ranges::find_if(held, is_its);
    if (entry == held.end()) co_return complain(call, "The image is not for this card");
    if (!is_dpu(*card) && entry->second != tray_.version_of(nicctl_item)) {
      co_return complain(call, "Host software does not match the firmware");
    }
    const int status = co_await write(call, *card, tray_.world().image(entry->second));
    if (status != 0) co_return status;
  }
  co_return 0;
}

shell::Job PensandoCards::write(shell::Call& call, Card& card, const Image* image) {
  const Component component = item_of(card).component;
  std::vector<const Card*> kin;
  for (const Card& one : cards_) {
    if (item_of(one).component == component) kin.push_back(&one);
  }
  if (!writing_.expired()) tray_.count(Violation::Kind::overlapping_flash, "two writes to its cards at once");
  if (!is_dpu(card)) tray_.judge_disruption("a NIC's update");
  const auto running_write = std::make_shared<bool>();
  writing_ = running_write;
  tray_.record(Effect::Kind::flash, item_of(card).id);
  if (&card == kin.front() || round_.takes == Duration::zero()) {
    round_ = luck_.install(is_dpu(card) ? dpu_write_time : nics_write_time);
    if (round_.fails) round_.takes *= 2;
  }
  co_await call.machine->sleep(round_.takes / static_cast<Duration::rep>(kin.size()));

  if (&card == kin[kin.size() / 2] && std::exchange(round_.fails, false)) {
    co_return call.fail(1, "Firmware update failed: the card did not answer");
  }
  const bool may_misbehave = !is_dpu(card) && &card == kin.back() && !std::exchange(has_misbehaved_, true);
  if (may_misbehave && tray_.has(PensandoQuirk::error_with_success)) co_return complain(call, "Flash write timed out");
  call.print(fmt::format("NIC {} : Successful\n", card.uuid));
  if (may_misbehave && tray_.has(PensandoQuirk::silent_failure)) co_return 0;
  card.pending = image;
  const auto holds_it = [&](const Card* one) {
    return (one->pending != nullptr ? one->pending->version : tray_.running(one->item).version) == image->version;
  };
  if (std::ranges::all_of(kin, holds_it)) tray_.count_flash(component);
  if (is_dpu(card) && !tray_.has(PensandoQuirk::dpu_needs_reset)) restart(card);
  co_return 0;
}

shell::Job PensandoCards::reset(shell::Call& call) {
  call.take_flag("--all");
  const std::vector<Card*> cards = chosen(call);
  if (!call.arguments.empty()) co_return call.reject(1, call.arguments.front());
  if (cards.empty()) co_return complain(call, "Invalid card handle");
  tray_.judge_disruption("a card's reset");
  if (!writing_.expired()) tray_.count(Violation::Kind::power_cut_during_flash, "a card's reset during a write");
  for (Card* card : cards) {
    tray_.record(Effect::Kind::restart, item_of(*card).id);
    restart(*card);
    card->is_on_the_bus = !tray_.has(PensandoQuirk::no_hot_plug);
    co_await call.machine->sleep(luck_.vary(nics_reset_time) / static_cast<Duration::rep>(cards_.size()));
    call.print(fmt::format("NIC {} : Card reset done\n", card->uuid));
  }
  co_return 0;
}

Fitting vulcano_cards() {
  return fitting_of({"NIC", "EMULATED-VULCANO", 12, 0x06}, "VULCANO (emulated)", 1);
}

Fitting pollara_cards() {
  return fitting_of({"NIC", "POLLARA-1Q400P", 8, 0x06}, "POLLARA 1x400G QSFP112", 0);
}

}  // namespace podwave::emulator
