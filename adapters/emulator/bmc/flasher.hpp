#pragma once

#include <deque>

#include "adapters/emulator/devices/compute_tray.hpp"

namespace podwave::emulator::bmc {

class Service;

/// What must restart for an item's new image to run.
enum class Place { bmc, host, baseboard };
Place place_of(const Item& item);

struct Write {
  std::size_t item;
  const Image* image;
};

struct Task {
  enum class Kind { update, verification, reset };
  enum class Stage { queued, fetching, writing, awaiting_boot, ended };
  enum class Result { done, not_fetched, bad_image, no_targets, same_version, too_old, failed };

  int number = 0;
  Kind kind{};
  Place place{};
  /// It is in the baseboard's own task service.
  bool is_apart = false;
  Stage stage = Stage::ended;
  Result result{};
  Instant started;
  /// As expected, until it has ended.
  Instant ends;
  bool is_gone = false;
  bool was_monitor_read = false;
};

/// An update that the service has accepted.
struct Order {
  enum class Apply { immediately, on_reset, on_request };

  std::string file_name;
  std::vector<Write> writes;
  /// Anything but `done` is how it ends, with nothing written.
  Task::Result flaw{};
  Apply apply{};
  bool is_forced = false;
  bool is_fetched = false;
  /// Without them the BMC comes back at another address.
  bool keeps_settings = true;
};

/// Writes one image at a time, holds what is written until its place restarts, and keeps the tasks.
class Flasher {
 public:
  explicit Flasher(Service& service);

  /// With no other update under way.
  const Task& take(Order order);
  /// Of the order that waits for StartUpdate.
  [[nodiscard]] bool holds_order() const { return held_.has_value(); }
  const Task& start_held();
  const Task& note_reset(Task::Result result);

  [[nodiscard]] bool is_busy() const { return work_.has_value(); }
  [[nodiscard]] bool is_writing() const;
  [[nodiscard]] bool is_writing(Place place) const;
  /// These are null if there is none.
  [[nodiscard]] const Image* being_written(std::size_t item) const;
  [[nodiscard]] const Image* waiting(std::size_t item) const { return waiting_[item]; }
  [[nodiscard]] const Image& previous(std::size_t item) const { return *previous_[item]; }
  /// Whether a restart of that place would change a version.
  [[nodiscard]] bool has_waiting(Place place) const;
  void activate(Place place);
  /// The BMC stops. An update under way fails.
  void stop();

  std::deque<Task>& tasks() { return tasks_; }
  [[nodiscard]] const std::deque<Task>& tasks() const { return tasks_; }

 private:
  struct Work {
    Order order;
    int task = 0;
    bool is_writing = false;
  };

  Task& add_task(Task::Kind kind, Place place);
  Task& current_task();
  /// Unless the update has ended by then.
  void later(Duration delay, void (Flasher::*step)());
  void sift(Order& order) const;
  const Task& begin(Order order, Task::Kind kind);
  void fetch();
  void examine();
  void hold();
  void write();
  void hand_to_baseboard();
  void vanish();
  void restart_midway();
  void fail();
  void succeed();
  void end(Task::Result result);

  Service& service_;
  ComputeTray& tray_;
  Luck luck_;
  /// By item.
  std::vector<const Image*> waiting_;
  std::vector<const Image*> previous_;
  std::deque<Task> tasks_;
  int next_task_;
  std::optional<Work> work_;
  int works_ended_ = 0;
  std::optional<Order> held_;
  bool are_host_chips_lost_ = false;
};

}  // namespace podwave::emulator::bmc
