#pragma once

#include <functional>

#include "plans/planner/way.hpp"

// What devices would run on their way, and what the compatibility rules say to that.
namespace podwave {

enum class Truth { no, unknown, yes };

/// Whether any of the test's entries has one of its versions. With `cards`, only that target's entries count.
Truth runs_any(const VersionTest& test, const Inventory& inventory, const Target* cards = nullptr);

/// As it is once the target runs. An entry that a rule asks about, and the target says nothing of, is then unknown.
Inventory after(const Terrain& terrain, const Target& target, Inventory inventory);

/// Judges the states of one pod.
class StateJudge {
 public:
  /// Whether a move has been made; it is given with its device's place in the pod.
  using Made = std::function<bool(std::size_t, const Move&)>;

  StateJudge(const Terrain& terrain, std::span<const Traveller> pod);

  /// A rule that is broken already has to hold only at the end.
  [[nodiscard]] std::optional<std::string> on_the_way(const Made& made) const;
  /// A rule does not count where nothing that it speaks of has changed.
  [[nodiscard]] std::optional<std::string> at_the_end() const;

 private:
  using State = std::vector<Inventory>;

  struct Breach {
    const Rule* rule = nullptr;
    const VersionTest* need = nullptr;
    /// Empty if no device of that role was read.
    std::optional<std::size_t> device;

    bool operator==(const Breach&) const = default;
  };

  [[nodiscard]] State state_after(const Made& made) const;
  [[nodiscard]] std::vector<Breach> breaches_in(const State& state) const;
  [[nodiscard]] Truth applies_on(const Compatibility& rule, Role role, const Inventory& inventory) const;
  [[nodiscard]] Truth applies_in(const Compatibility& rule, const State& state) const;
  [[nodiscard]] bool is_our_doing(const Breach& breach, const State& state) const;
  [[nodiscard]] std::string describe_breach(const Breach& breach, const State& state) const;

  const Terrain& terrain_;
  std::span<const Traveller> pod_;
  State start_;
  std::vector<Breach> broken_already_;
};

}  // namespace podwave
