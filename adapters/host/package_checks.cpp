#include "adapters/host/package_checks.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/host/packages.hpp"
#include "adapters/site/hooks.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::host {
namespace {

using Problems = std::vector<std::string>;

void check_bystanders(const Order& order, const Holdings& holdings, const Transaction& transaction,
                      Problems& problems) {
  std::vector<std::string> removed = transaction.removed;
  std::erase_if(removed, [&](const std::string& name) { return order.covers({name}); });
  if (!removed.empty()) {
    problems.push_back(
        fmt::format("the install would remove {}, which the profile's `family` does not name", join(removed)));
  }
  for (const Package& package : transaction.added) {
    if (order.covers(package) || std::ranges::count(holdings.held, package.name, &Package::name) == 0) continue;
    problems.push_back(fmt::format("the install would change {}, which is held", package.name));
  }
}

void check_match(const Order& order, const std::vector<Package>& before, const Transaction& transaction,
                 Problems& problems) {
  std::vector<Package> after = before;
  std::erase_if(after, [&](const Package& package) {
    return std::ranges::count(transaction.removed, package.name) > 0 ||
           std::ranges::count(transaction.added, package.name, &Package::name) > 0;
  });
  after.insert(after.end(), transaction.added.begin(), transaction.added.end());

  if (const auto apart = order.split_among(after); !apart.empty()) {
    problems.push_back(fmt::format("the release would split driver {} from {}; name that in the release too",
                                   join(order.module_versions, " or "), join(apart)));
  }
  for (const std::string& pattern : order.settings.matched) {
    const auto matches = [&](const Package& package) { return matches_pattern(pattern, package.name); };
    const auto had = std::ranges::find_if(before, matches);
    if (had == before.end() || std::ranges::any_of(after, matches)) continue;
    problems.push_back(fmt::format("the install would remove {} and put nothing in its place", had->name));
  }
}

void check_way_back(const Order& order, const Order& back, const System& system, Problems& problems) {
  if (!order.kernel.empty() && order.kernel != system.kernel && back.kernel.empty()) {
    problems.push_back(fmt::format("the way back would not boot the old kernel: give it `expect: {{{}: {}}}`",
                                   kernel_entry, system.kernel));
  }
  if (must_move_repository(order, system) && back.repository_release.empty()) {
    problems.push_back(fmt::format("the way back would not find its packages: give it `expect: {{{}: \"{}\"}}`",
                                   repository_entry, system.repository->release));
  }
}

io::Task<> check_install(Shell& shell, const Prospect& prospect, Problems& problems) {
  const Order order{*prospect.profile, *prospect.component, *prospect.target};
  Question question = question_about(order);
  question.trial = &order;
  const System system = co_await read_system(shell, question);
  const PackageManager& manager = manager_for(order, system);

  if (prospect.way_back != nullptr && !prospect.way_back->is_external) {
    check_way_back(order, Order{*prospect.profile, *prospect.component, *prospect.way_back}, system, problems);
  }
  if (!order.kernel.empty() && order.kernel != system.kernel && !system.boot.command_to_choose(order.kernel)) {
    problems.emplace_back("podwave cannot choose its kernel, nor go back to the old one: that needs GRUB or grubby");
  }
  if (!order.module_versions.empty() && system.boot.next_kernel().empty()) {
    problems.emplace_back("GRUB's default entry names no vmlinuz-VERSION, so the kernel that will boot is unknown");
  }
  // The host has no lists of a folder that it does not use yet.
  if (must_move_repository(order, system)) co_return;
  const std::optional<Transaction> transaction = manager.parse_trial(system.trial);
  if (!transaction) {
    reject(fmt::format("{} cannot install the release's packages ({}); if its lists are old, refresh them there",
                       manager.name(), describe(system.trial)));
  }
  check_bystanders(order, system.packages, *transaction, problems);
  check_match(order, system.packages.installed, *transaction, problems);
}

}  // namespace

io::Task<> check_packages(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                          Problems& problems) {
  for (const Prospect& prospect : prospects) {
    require_external_install(errand.peers().fleet(), *prospect.target, prospect.way_back);
    // A trial shows nothing of a host that will by then be on a stepping stone.
    const bool is_first = &*std::ranges::find(prospects, prospect.component, &Prospect::component) == &prospect;
    if (prospect.target->is_external || !is_first) continue;
    Shell shell{errand, os_of(device)};
    co_await check_install(shell, prospect, problems);
  }
}

}  // namespace podwave::adapters::host
