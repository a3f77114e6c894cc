#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/host/package_manager.hpp"
#include "adapters/host/quoting.hpp"
#include "adapters/host/removals.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::host {
namespace {

constexpr std::string_view no_versionlock = "no-versionlock";
constexpr std::string_view protected_file = "/run/podwave.protected";

std::string install_arguments(const Order& order) {
  return "--allowerasing --setopt=clean_requirements_on_remove=False install " + quoted_versions(order.packages, '-');
}

/// Lines that list every installed package that the order does not cover, for dnf to protect from `--allowerasing`.
std::string protection_lines(const Order& order) {
  return fmt::format(
      "rpm -qa --qf '%{{NAME}}\\n' >{0}.all || exit\n"
      "cat {0}.all | while read -r name; do {1}; done >{0} || exit\n",
      protected_file, unless_covered(order, R"(echo "$name")"));
}

std::string_view without_epoch(std::string_view version) {
  return version.substr(version.find(':') + 1);
}

/// "nvidia-open-3:580.126.20-1.el9.*", or with the epoch before the name.
std::optional<Package> parse_lock(std::string_view line) {
  if (line.starts_with('#') || line.starts_with('!') || !line.ends_with(".*")) return std::nullopt;
  line.remove_suffix(2);
  const std::size_t release = line.rfind('-');
  const std::size_t version = line.substr(0, release).rfind('-');
  if (version == std::string_view::npos) return std::nullopt;
  return Package{std::string{without_epoch(line.substr(0, version))},
                 std::string{without_epoch(line.substr(version + 1))}};
}

/// The rows under one heading of dnf's table. A row is broken where it is too wide, so only its words count.
void add_rows(std::string_view heading, const std::vector<std::string_view>& words, Transaction& transaction) {
  constexpr std::size_t row_words = 6;
  constexpr std::size_t replacement_words = 3;
  const bool removes = heading.starts_with("Removing");
  const bool adds = heading.starts_with("Installing") || heading == "Upgrading:" || heading == "Downgrading:";
  for (std::size_t at = 0; (removes || adds) && at + replacement_words <= words.size();) {
    if (words[at] == "replacing") {
      transaction.removed.emplace_back(words[at + 1].substr(0, words[at + 1].rfind('.')));
      at += replacement_words;
      continue;
    }
    if (removes) transaction.removed.emplace_back(words[at]);
    if (adds) transaction.added.push_back({std::string{words[at]}, std::string{without_epoch(words[at + 2])}});
    at += row_words;
  }
}

class Dnf final : public PackageManager {
 public:
  [[nodiscard]] std::string_view name() const override { return "dnf"; }

  [[nodiscard]] std::string list_command(std::span<const std::string> patterns) const override {
    return R"(rpm -qa --qf '%{NAME} %{VERSION}-%{RELEASE}\n' )" + command_line(patterns);
  }
  [[nodiscard]] std::string holds_command() const override {
    return fmt::format("cat /etc/dnf/plugins/versionlock.list || echo {}", no_versionlock);
  }

  [[nodiscard]] std::optional<Holdings> parse_holdings(const io::CommandOutput& listing,
                                                       std::string_view holds) const override {
    if (listing.status != 0) return std::nullopt;
    Holdings holdings{.lack = holds == no_versionlock ? "dnf's versionlock plugin" : ""};
    for (const std::string_view line : split(listing.out, '\n')) {
      const std::vector<std::string_view> cells = words_of(line);
      if (cells.size() == 2) holdings.installed.push_back({std::string{cells[0]}, std::string{cells[1]}});
    }
    for (const std::string_view line : split(holds, '\n')) {
      if (auto lock = parse_lock(trim(line))) holdings.held.push_back(std::move(*lock));
    }
    return holdings;
  }

  [[nodiscard]] std::string misspelling(const Package& package) const override {
    if (contains(package.version, "-") && !contains(package.version, ":")) return "";
    return fmt::format("for dnf, write {}={} as name=VERSION-RELEASE, with no epoch", package.name, package.version);
  }

  /// With `module_hotfixes`, dnf sees the packages of every stream.
  [[nodiscard]] std::string trial_command(const Order& order) const override {
    return fmt::format("dnf --assumeno --disableplugin=versionlock {}{} 2>&1",
                       order.stream.empty() ? "" : "'--setopt=*.module_hotfixes=1' ", install_arguments(order));
  }

  [[nodiscard]] std::optional<Transaction> parse_trial(const io::CommandOutput& output) const override {
    if (!contains(output.out, "Dependencies resolved.") || contains(output.out, "Skipping packages")) {
      return std::nullopt;
    }
    Transaction transaction;
    std::string_view heading;
    std::vector<std::string_view> words;
    for (const std::string_view line : split(output.out, '\n')) {
      if (line.starts_with(' ')) {
        for (const std::string_view word : words_of(line)) words.push_back(word);
        continue;
      }
      add_rows(heading, words, transaction);
      heading = line;
      words.clear();
    }
    return transaction;
  }

  /// A host need not have modules: RHEL 10 has none.
  [[nodiscard]] std::string preparation(const Order& order) const override {
    std::string script = protection_lines(order) + "dnf -q clean expire-cache\n";
    if (order.stream.empty()) return script;
    return script + fmt::format(
                        "if dnf -q module list {0} >/dev/null 2>&1; then\n"
                        "dnf -y module reset {1} && dnf -y module enable {0} || exit\nfi\n",
                        quote(order.stream), quote(split(order.stream, ':').front()));
  }

  [[nodiscard]] std::string install_command(const Order& order) const override {
    return fmt::format("env LC_ALL=C dnf -y --setopt=protected_packages=glob:{} {}", protected_file,
                       install_arguments(order));
  }
  [[nodiscard]] std::string hold_command(std::span<const Package> packages) const override {
    return "dnf -q versionlock add " + quoted_versions(packages, '-');
  }
  [[nodiscard]] std::string unhold_command(std::span<const Package> packages) const override {
    return "dnf -q versionlock delete " + quoted_versions(packages, '-');
  }

  [[nodiscard]] bool is_final(std::string_view complaint) const override {
    if (contains(complaint, "Failed to download")) return false;
    return contains(complaint, "Unable to find a match") || contains(complaint, " Problem");
  }
};

}  // namespace

const PackageManager& dnf() {
  static const Dnf manager;
  return manager;
}

}  // namespace podwave::adapters::host
