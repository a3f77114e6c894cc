#pragma once

#include <functional>
#include <map>
#include <span>

#include "orchestrator/engine/hold.hpp"
#include "orchestrator/engine/inquirer.hpp"
#include "orchestrator/engine/ramp.hpp"

namespace podwave {

/// Admits stress tests under the site's ramp limit, its power budgets and its live headroom, the oldest visit first.
class PowerGrid {
 public:
  /// Some of a pod's trays, each with the same load.
  struct Demand {
    PodId pod;
    std::size_t trays = 0;
    double watts_each = 0;
    StressRule rule;
  };

  PowerGrid(const Fleet& fleet, Inquirer& inquirer, Decision& out) : fleet_(fleet), inquirer_(inquirer), out_(out) {}
  /// The strictest of these holds for all.
  void obey(std::span<const Policy* const> policies);

  /// How many of the trays may start now: none or all, unless the limits could never take them all together.
  std::size_t room_for(const Demand& demand);
  /// What a demand with no room waits for.
  [[nodiscard]] std::string obstacle(const Demand& demand) const;
  /// Counts a tray's load from `start` until it is released.
  void book(VisitId visit, StepId step, PodId pod, const Load& load);
  /// For a load that is about to begin. If that is late, it is booked anew; false if there is no room for that.
  bool confirm(VisitId visit, StepId step);
  void release(VisitId visit, StepId step);

  void enqueue(VisitId visit);
  void dequeue(VisitId visit) { queue_.erase(visit); }
  [[nodiscard]] bool has_queue() const { return !queue_.empty(); }
  /// Gives the waiting visits their chance, every few seconds, until one finds no room under a limit that all share.
  void serve(const std::function<void(VisitId)>& offer);
  void take(const Finding& finding);
  [[nodiscard]] std::optional<Instant> wake() const;

  /// Pods are drained no faster than their tests can begin, so that they wait in service and not out of it.
  void note_drain(double watts, const StressRule& rule);
  [[nodiscard]] std::optional<Hold> hold_on_draining() const;
  /// Tells, once, that such a wait is over.
  bool take_drain_pause_end();

 private:
  struct Booking {
    PodId pod;
    Load load;
  };
  struct Headroom {
    /// Those that are the fleet's. With none, it is the site's.
    std::vector<Label> labels;
    double watts = 0;
  };
  struct Constraint {
    std::string name;
    /// The most that it could ever take, and what it takes now.
    double capacity = 0;
    double free = 0;
  };

  [[nodiscard]] bool heeds_headroom() const { return fleet_.prometheus && !fleet_.prometheus->headroom.empty(); }
  [[nodiscard]] std::vector<Constraint> budgets_of(PodId pod) const;
  [[nodiscard]] std::optional<Constraint> headroom_of(PodId pod) const;
  [[nodiscard]] std::size_t largest_share(const Demand& demand) const;
  [[nodiscard]] std::optional<std::string> obstacle(const Demand& demand, std::size_t trays) const;
  [[nodiscard]] bool has_site_room(const Demand& demand, std::size_t trays) const;
  void count(const Booking& booking, double sign);

  const Fleet& fleet_;
  Inquirer& inquirer_;
  Decision& out_;
  std::optional<Power> ramp_limit_;
  /// By label key; the empty key is the site's.
  std::map<std::string, Power> budgets_;
  Ramp ramp_;
  std::map<Label, double> in_use_;
  std::map<std::pair<VisitId, StepId>, Booking> bookings_;
  std::set<VisitId> queue_;
  Instant next_offer_;
  /// When every visit is offered power, room or not, so that each keeps its deadline.
  Instant next_round_;
  /// As the last demand found it.
  bool is_site_full_ = false;
  std::optional<Instant> next_drain_;

  std::optional<InquiryId> reading_;
  std::optional<Instant> read_at_;
  std::vector<Headroom> headroom_;
  std::string headroom_error_;
};

}  // namespace podwave
