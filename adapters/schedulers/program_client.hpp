#pragma once

#include <string>
#include <vector>

#include "adapters/host/shell.hpp"
#include "adapters/schedulers/scheduler.hpp"

namespace podwave::adapters {

/// A scheduler that is driven by running programs. Here are the rules; a subclass only spells the commands.
class ProgramClient : public SchedulerClient {
 public:
  using Words = std::vector<std::string>;
  using Jobs = std::vector<Overview::Job>;

  struct NodeState {
    enum class Drain { none, own, foreign };

    std::string name;
    Drain drain = Drain::none;
    bool is_busy = false;
    /// Not drained, but out of service for this reason of someone else's, which a drain must keep.
    std::string reason_to_keep;
    /// The scheduler has yet to hear from it.
    bool is_silent = false;
  };
  using States = std::vector<NodeState>;

  struct Effect {
    /// For the journal: "drain c1,c2".
    std::string description;
    Words command;
  };

  io::Task<Success> drain(Attempt& attempt, Nodes nodes) const final;
  io::Task<Success> await_empty(Attempt& attempt, Nodes nodes) const final;
  io::Task<Success> resume(Attempt& attempt, Nodes nodes) const final;
  io::Task<> check(Errand& errand, Nodes nodes) const override;
  io::Task<Nodes> in_use(Errand& errand, Nodes nodes) const final;

 protected:
  /// Sent once.
  virtual io::Task<host::Output> run(Errand& errand, Words words) const = 0;
  /// Exactly these nodes, or none. Refuses one that the scheduler does not know.
  virtual io::Task<Result<States, Silence>> try_read(Errand& errand, const Nodes& nodes) const = 0;
  /// Those that hold any of the nodes.
  virtual io::Task<Result<Jobs, Silence>> try_jobs(Errand& errand, const Nodes& nodes) const = 0;

  [[nodiscard]] virtual std::vector<Effect> to_drain(const States& nodes, const Pod& pod) const = 0;
  [[nodiscard]] virtual Effect to_resume(const Nodes& nodes) const = 0;
  /// The jobs are ids, and hold some of the nodes.
  [[nodiscard]] virtual Words to_evict(const Words& jobs, const Nodes& nodes) const = 0;

  /// On the controller's own host.
  static io::Task<host::Output> run_here(Errand& errand, Words words);

  /// Repeats a read within the errand's patience.
  template <class Value, class Read>
  static io::Task<Value> persist(Errand& errand, Read read) {
    Retries retries{errand};
    for (;;) {
      Result<Value, Silence> value = co_await read();
      if (value) co_return std::move(*value);
      co_await retries.after(value.error());
    }
  }

 private:
  class Vacating;

  io::Task<States> read(Errand& errand, const Nodes& nodes) const;
  /// Returns what went wrong, if anything seemed to. Only reading back tells whether it worked.
  io::Task<std::string> send(Attempt& attempt, Effect effect) const;
};

}  // namespace podwave::adapters
