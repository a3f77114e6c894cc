#include "adapters/pensando/cards.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/versions.hpp"
#include "adapters/access/watch.hpp"
#include "adapters/host/job_commands.hpp"
#include "adapters/host/transcript.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::pensando {
namespace {

using namespace std::chrono_literals;

constexpr int not_found_status = 127;

std::string entry_in(std::string_view family, const Card& card) {
  return fmt::format("{}/{}/{}", family, replaced(card.sku.empty() ? card.product : card.sku, "/", "_"), card.address);
}

void list_under(std::string_view family, const Card& card, Observation& found) {
  found.inventory[entry_in(family, card)] = known_version(card.version);
  if (card.is_pending) found.inactive[entry_in(family, card)] = "";
  found.traits[lower_case(family) + "_product"] = card.product;
}

void add_card(const Card& card, const std::vector<Card>& all, const std::vector<Family>& families, Observation& found) {
  const auto claims = std::ranges::count_if(families, [&](const Family& family) { return family.has(card); });
  if (claims == 0) list_under("card", card, found);
  for (const Family& family : families) {
    if (family.has(card)) list_under(family.name(), card, found);
    if (family.has(card) && claims > 1) {
      found.obstacles[family.component->name] =
          fmt::format(R"("{}" matches the `products` of another component too)", card.product);
    }
    // The pattern may be wrong, and then the update would pass the cards by without a word.
    if (claims == 0 && std::ranges::none_of(all, [&](const Card& one) { return family.has(one); })) {
      found.obstacles[family.component->name] = fmt::format(
          R"(its `products`, "{}", matches no card, and no component has "{}")", family.products, card.product);
    }
  }
}

/// What the gates compare, and whether every port is up. A port that is down before the update is left out, so that
/// it may come up.
io::Task<bool> read_state(Nicctl& nicctl, bool is_before, Success& success) {
  const std::vector<Card> cards = co_await nicctl.cards();
  host::Transcript transcript;
  Traits values;
  std::set<std::string> addresses;
  bool are_all_up = true;
  for (const Card& card : cards) {
    addresses.insert(card.address);
    const std::string what = fmt::format("port --card {} -j", card.id);
    const io::CommandOutput output = co_await nicctl.show(what);
    const auto ports = parse_ports(output);
    if (!ports) fail(fmt::format("nicctl cannot read the ports of card {}: {}", card.address, ports.error()));
    // The gate compares only what is there afterwards, so a port that is gone shows in the count alone.
    if (!ports->empty() || !is_before)
      values["the number of ports of card " + card.address] = std::to_string(ports->size());
    are_all_up = are_all_up && !ports->empty();
    for (const auto& [name, is_up] : *ports) {
      if (is_up || !is_before) values[fmt::format("port {} of card {}", name, card.address)] = is_up ? "up" : "down";
      if (!is_up) transcript.add("nicctl show " + what, output);
      are_all_up = are_all_up && is_up;
    }
  }
  if (!cards.empty()) {
    const io::CommandOutput output = co_await nicctl.show("qos");
    transcript.add("nicctl show qos", output);
    const auto settings = parse_qos(output.out);
    for (const Card& card : cards) {
      const auto found = settings.find(card.id);
      if (found != settings.end()) values["QoS of card " + card.address] = found->second;
      if (found == settings.end() && !is_before) values["QoS of card " + card.address] = "unknown";
    }
  }
  const std::vector<std::string> listed{addresses.begin(), addresses.end()};
  if (!listed.empty() || !is_before) values["cards that nicctl lists"] = listed.empty() ? "none" : join(listed, " ");
  success = {.measurement = ConfigurationMeasurement{std::move(values)}, .output = transcript.text()};
  co_return are_all_up;
}

}  // namespace

Family::Family(const Component& its)
    : component(&its), products(find_setting("products", &its, nullptr, nullptr).value_or("")) {
  const std::string activation = find_setting("activation", &its, nullptr, nullptr).value_or("reset");
  if (products.empty() || !its.inventory_id.ends_with("/*")) {
    refuse(fmt::format(R"({} needs an `inventory` such as "NIC/*", and `products`: a pattern for its cards' names)",
                       its.name));
  }
  if (activation != "reset" && activation != "live") {
    refuse(fmt::format(R"(the `activation` of {} must be reset or live, not "{}")", its.name, activation));
  }
  is_live = activation == "live";
}

bool Family::has(const Card& card) const {
  return matches_pattern(lower_case(products), lower_case(card.product));
}

std::string_view Family::name() const {
  return split(component->inventory_id, '/').front();
}

std::string Family::entry_of(const Card& card) const {
  return entry_in(name(), card);
}

std::vector<Family> families_of(const Profile& profile) {
  std::vector<Family> families;
  for (const StepSpec& step : profile.steps) {
    if (step.op != update_operation) continue;
    for (const std::string& name : step.each) families.emplace_back(*profile.component(name));
  }
  return families;
}

io::Task<io::CommandOutput> Nicctl::show(std::string what) {
  return shell_.run(shell_.as_root(host::time_limited(1min, "nicctl show " + std::move(what))));
}

io::Task<std::vector<Card>> Nicctl::cards() {
  const io::CommandOutput output = co_await show("card -j");
  if (output.status == not_found_status) co_return std::vector<Card>();
  auto found = parse_cards(output);
  if (!found) fail("nicctl cannot list the cards: " + found.error());
  co_return std::move(*found);
}

io::Task<std::string> Nicctl::tools_version() {
  const io::CommandOutput output = co_await show("version host-software");
  co_return parse_tools_version(output.out);
}

io::Task<> probe_cards(Probing probing) {
  Observation& found = probing.found;
  host::Shell shell{probing.errand, os_of(probing.device)};
  Nicctl nicctl{shell};
  const std::vector<Family> families = families_of(probing.profile);
  const std::vector<Card> cards = co_await nicctl.cards();
  if (cards.empty()) {
    const io::CommandOutput driver = co_await shell.run("test -e /sys/module/ionic/version");
    if (driver.status != 0) co_return;
    for (const Family& family : families) {
      found.obstacles[family.component->name] = "the ionic driver is loaded, and nicctl is missing or lists no card";
    }
    co_return;
  }
  const std::string tools = co_await nicctl.tools_version();
  found.inventory[tools_entry] = known_version(tools);
  for (const Card& card : cards) add_card(card, cards, families, found);
}

io::Task<Success> measure_cards(Attempt& attempt) {
  host::Shell shell{attempt, os_of(attempt.device())};
  Nicctl nicctl{shell};
  const bool is_before = attempt.action().step->gate == Gate::before;
  const Duration allowed = attempt.duration_setting("ports_wait", 1min);
  Watch watch = Watch::for_state(attempt, allowed, relaxed);
  Success success;
  while (co_await watch.next()) {
    const bool are_all_up = co_await read_state(nicctl, is_before, success);
    if (are_all_up || is_before) break;
  }
  co_return success;
}

}  // namespace podwave::adapters::pensando
