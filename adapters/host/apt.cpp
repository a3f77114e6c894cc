#include <set>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/host/package_manager.hpp"
#include "adapters/host/quoting.hpp"
#include "adapters/host/removals.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::host {
namespace {

constexpr std::string_view unattended = "env DEBIAN_FRONTEND=noninteractive LC_ALL=C";
constexpr std::string_view install_pins = "/run/podwave.pins";
constexpr std::string_view trial_pins = "/run/podwave.$$.pins";
constexpr std::string_view trial_file = "/run/podwave.trial";
constexpr std::string_view removal_refused = "the install would remove";

/// apt takes only the newest version of a dependency, unless a pin above 1000 names another. These pins stand in
/// for the host's main preferences file during one command, so they include it.
std::string write_pins(const Order& order, std::string_view file) {
  std::set<std::string> exact;
  std::set<std::string> loose;
  for (const Package& package : order.packages) {
    exact.insert(package.version);
    loose.insert(package.version.substr(0, package.version.rfind('-')) + "-*");
  }
  std::string pins;
  // A version takes the first pin that fits it.
  const auto pin = [&](std::string_view kind, std::string_view value, int priority) {
    if (order.settings.family.empty()) return;
    pins += fmt::format("Package: {}\nPin: {} {}\nPin-Priority: {}\n\n", join(order.settings.family, " "), kind, value,
                        priority);
  };
  for (const std::string& version : exact) pin("version", version, 1002);
  for (const std::string& version : loose) pin("version", version, 1001);
  if (!order.module_versions.empty()) {
    // Rather than remove another branch's package, apt tries to upgrade it, and gives up when that conflicts too. So
    // the driver's other versions, told by the length of their first number, rank below what is installed.
    pin("release", "a=now", 100);
    pin("version", fmt::format("/^[0-9]{{{}}}[.]/", split(order.module_versions.front(), '.').front().size()), 99);
  }
  return fmt::format("{{ echo {}; cat /etc/apt/preferences 2>/dev/null; }} >{}", quote(pins), file);
}

std::string pinned_options(std::string_view pins) {
  return fmt::format("-y --allow-downgrades --allow-change-held-packages -o Dir::Etc::Preferences={}", pins);
}

std::string install_arguments(const Order& order, std::string_view pins) {
  return fmt::format("{} {}", pinned_options(pins), quoted_versions(order.packages, '='));
}

/// Installs only if a simulation shows that nothing would be removed that the order does not cover.
std::string guarded_install(const Order& order, std::string_view arguments) {
  const std::string refusal =
      fmt::format(R"(echo "{} $name, which is not of the family" >&2; exit 1)", removal_refused);
  return fmt::format(
      "apt-get -s install {0} >{1} && "
      "cat {1} | while read -r verb name rest; do case $verb in Remv|Purg) {2};; esac; done && "
      "apt-get install -o DPkg::Lock::Timeout=300 -o Dpkg::Options::=--force-confold {0}",
      arguments, trial_file, unless_covered(order, refusal));
}

std::string without_architecture(std::string_view name) {
  return std::string{name.substr(0, name.find(':'))};
}

class Apt final : public PackageManager {
 public:
  [[nodiscard]] std::string_view name() const override { return "apt"; }

  [[nodiscard]] std::string list_command(std::span<const std::string> patterns) const override {
    return R"(dpkg-query -W -f '${Package} ${Version} ${Status}\n' )" + command_line(patterns);
  }
  /// The listing has them.
  [[nodiscard]] std::string holds_command() const override { return "true"; }

  [[nodiscard]] std::optional<Holdings> parse_holdings(const io::CommandOutput& listing,
                                                       std::string_view /*holds*/) const override {
    // 1 only says that a pattern matched nothing.
    if (listing.status > 1) return std::nullopt;
    Holdings holdings;
    for (const std::string_view line : split(listing.out, '\n')) {
      const std::vector<std::string_view> cells = split(line, ' ');
      if (cells.size() != 5) continue;
      const Package package{std::string{cells[0]}, std::string{cells[1]}};
      if (cells[2] == "hold") holdings.held.push_back(package);
      if (cells[4] == "installed") holdings.installed.push_back(package);
    }
    return holdings;
  }

  [[nodiscard]] std::string misspelling(const Package& /*package*/) const override { return ""; }

  [[nodiscard]] std::string trial_command(const Order& order) const override {
    return fmt::format("{}; apt-get -s install --ignore-hold {} 2>&1; status=$?; rm -f {}; sh -c \"exit $status\"",
                       write_pins(order, trial_pins), install_arguments(order, trial_pins), trial_pins);
  }

  /// "Inst NAME [OLD] (NEW SOURCE)" and "Remv NAME [OLD]", or "Purg" where apt is set to purge.
  [[nodiscard]] std::optional<Transaction> parse_trial(const io::CommandOutput& output) const override {
    if (output.status != 0) return std::nullopt;
    Transaction transaction;
    for (const std::string_view line : split(output.out, '\n')) {
      const std::vector<std::string_view> words = words_of(line);
      if (words.size() < 2) continue;
      if (words[0] == "Remv" || words[0] == "Purg") transaction.removed.push_back(without_architecture(words[1]));
      if (words[0] != "Inst") continue;
      const std::string_view rest = line.substr(line.find('(') + 1);
      transaction.added.push_back(
          {without_architecture(words[1]), std::string{rest.substr(0, rest.find_first_of(" )"))}});
    }
    return transaction;
  }

  /// One stale repository need not stop the install.
  [[nodiscard]] std::string preparation(const Order& order) const override {
    return fmt::format("{0} dpkg --force-confold --configure -a\n{0} apt-get update\n{1}\n", unattended,
                       write_pins(order, install_pins));
  }

  [[nodiscard]] std::string install_command(const Order& order) const override {
    // While a half-unpacked driver leaves dependencies unmet, apt takes no order but to mend them.
    const std::string script =
        fmt::format("apt-get check || {{ {}; }}\n{}", guarded_install(order, "-f " + pinned_options(install_pins)),
                    guarded_install(order, install_arguments(order, install_pins)));
    return fmt::format("{} sh -c {}", unattended, quote(script));
  }
  [[nodiscard]] std::string hold_command(std::span<const Package> packages) const override {
    return "apt-mark hold " + quoted_names(packages);
  }
  [[nodiscard]] std::string unhold_command(std::span<const Package> packages) const override {
    return "apt-mark unhold " + quoted_names(packages);
  }

  [[nodiscard]] bool is_final(std::string_view complaint) const override {
    // A list that could not be fetched may have what is missing.
    if (contains(complaint, "Failed to fetch")) return false;
    return contains(complaint, "E: Unable to locate package") || contains(complaint, "E: Version '") ||
           contains(complaint, "E: Unable to correct problems") || contains(complaint, "pkgProblemResolver") ||
           contains(complaint, removal_refused);
  }
};

}  // namespace

const PackageManager& apt() {
  static const Apt manager;
  return manager;
}

}  // namespace podwave::adapters::host
