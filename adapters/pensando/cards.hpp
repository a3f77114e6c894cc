#pragma once

#include <string>
#include <vector>

#include "adapters/host/shell.hpp"
#include "adapters/operations.hpp"
#include "adapters/pensando/output.hpp"

namespace podwave::adapters::pensando {

constexpr const char* update_operation = "nicctl.update";
/// The inventory entry of nicctl itself.
constexpr const char* tools_entry = "nicctl";

/// The cards that one component stands for. Their `asic` cannot tell, as a Pollara NIC's is the DPU's.
struct Family {
  /// Refuses settings that make no sense.
  explicit Family(const Component& its);

  [[nodiscard]] bool has(const Card& card) const;
  /// "NIC".
  [[nodiscard]] std::string_view name() const;
  /// "NIC/SKU/ADDRESS".
  [[nodiscard]] std::string entry_of(const Card& card) const;

  const Component* component;
  std::string products;
  /// Its cards take an image into use without a reset, and are never given one.
  bool is_live = false;
};
std::vector<Family> families_of(const Profile& profile);

/// `nicctl` on one host.
class Nicctl {
 public:
  explicit Nicctl(host::Shell& shell) : shell_(shell) {}

  /// With a time limit, for the arguments of a command that only reads.
  io::Task<io::CommandOutput> show(std::string what);
  /// None on a host without nicctl. Fails if it reports an error.
  io::Task<std::vector<Card>> cards();
  io::Task<std::string> tools_version();

 private:
  host::Shell& shell_;
};

/// `nicctl.inventory`.
io::Task<> probe_cards(Probing probing);
/// `nicctl.state`.
io::Task<Success> measure_cards(Attempt& attempt);

}  // namespace podwave::adapters::pensando
