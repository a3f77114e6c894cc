#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "adapters/access/errand.hpp"

// The fabric manager's instances on a pod's switch trays. Its interface is not public, so the site says what to ask.
namespace podwave::adapters::sonic {

constexpr std::size_t instances_in_a_pod = 3;
constexpr std::size_t instances_kept_up = 2;

/// What one tray answered.
struct Instance {
  enum class State {
    healthy,
    unhealthy,
    /// Nothing listens, or there is no such page. A stopped instance looks the same.
    unseen,
    /// An answer that settles nothing, or one that was lost.
    unclear,
    /// It cannot be asked until a person mends a login or a certificate.
    barred,
  };

  State state{};
  /// Why it is not healthy.
  std::string detail;

  [[nodiscard]] bool is_there() const { return state == State::healthy || state == State::unhealthy; }
};

/// What several trays answered.
struct Census {
  std::size_t there = 0;
  std::size_t healthy = 0;
  /// "s2: /state is "starting"", for each of the others.
  std::vector<std::string> details;

  /// Empty if so many are healthy.
  [[nodiscard]] std::string shortfall(std::size_t needed, std::string_view where) const;
};

class FabricManager {
 public:
  static const std::vector<std::string>& settings();

  /// Refuses, saying what to set, unless the settings describe a probe.
  FabricManager(Errand& errand, const std::function<std::string(std::string_view)>& setting);

  /// One try each.
  io::Task<Instance> ask(const Device& tray);
  /// Stops once `enough` are healthy.
  io::Task<Census> ask_each(std::vector<const Device*> trays, std::size_t enough);

 private:
  [[nodiscard]] const Endpoint& door_of(const Device& tray) const;

  Errand& errand_;
  std::optional<std::uint16_t> port_;
  std::string target_;
  std::string pointer_;
  std::string wanted_;
};

}  // namespace podwave::adapters::sonic
