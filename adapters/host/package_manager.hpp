#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/host/order.hpp"
#include "adapters/io/shell.hpp"

namespace podwave::adapters::host {

struct Holdings {
  /// dnf keeps several versions of a kernel under one name.
  std::vector<Package> installed;
  /// A package can be held without being installed.
  std::vector<Package> held;
  /// What the host lacks for holding packages; empty if nothing.
  std::string lack;
};

/// What an install would do.
struct Transaction {
  std::vector<Package> added;
  std::vector<std::string> removed;
};

/// The commands of apt or of dnf, and what their answers mean. Every command is for a POSIX shell.
class PackageManager {
 public:
  virtual ~PackageManager() = default;
  [[nodiscard]] virtual std::string_view name() const = 0;

  [[nodiscard]] virtual std::string list_command(std::span<const std::string> patterns) const = 0;
  [[nodiscard]] virtual std::string holds_command() const = 0;
  /// Nothing if the listing failed.
  [[nodiscard]] virtual std::optional<Holdings> parse_holdings(const io::CommandOutput& listing,
                                                               std::string_view holds) const = 0;
  /// Why it could never list the package with that version; empty if it could.
  [[nodiscard]] virtual std::string misspelling(const Package& package) const = 0;

  /// Installs nothing, and heeds no hold. It prints its complaints with the rest.
  [[nodiscard]] virtual std::string trial_command(const Order& order) const = 0;
  /// Nothing if the packages cannot be installed.
  [[nodiscard]] virtual std::optional<Transaction> parse_trial(const io::CommandOutput& output) const = 0;

  /// Lines that come before an install: they mend what an earlier one left, and find the order's sources.
  [[nodiscard]] virtual std::string preparation(const Order& order) const = 0;
  /// Each is one program with its arguments.
  [[nodiscard]] virtual std::string install_command(const Order& order) const = 0;
  [[nodiscard]] virtual std::string hold_command(std::span<const Package> packages) const = 0;
  [[nodiscard]] virtual std::string unhold_command(std::span<const Package> packages) const = 0;
  /// Whether an install that said this would fail again.
  [[nodiscard]] virtual bool is_final(std::string_view complaint) const = 0;
};

const PackageManager& apt();
const PackageManager& dnf();

/// The names as words of a command; or each with `joint` and its version.
std::string quoted_names(std::span<const Package> packages);
std::string quoted_versions(std::span<const Package> packages, char joint);

}  // namespace podwave::adapters::host
