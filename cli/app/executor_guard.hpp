#pragma once

#include "orchestrator/executor.hpp"

namespace podwave::cli {

/// Stands in front of another executor, and has a say in which actions start. All else passes through.
class ExecutorGuard : public Executor {
 public:
  explicit ExecutorGuard(Executor& guarded) : guarded_(guarded) {}

  void proceed(ActionId action) final { guarded_.proceed(action); }
  void read_workload() final { guarded_.read_workload(); }
  void inquire(Inquiry inquiry) final { guarded_.inquire(std::move(inquiry)); }
  void notify(const Notice& notice) final { guarded_.notify(notice); }

 protected:
  Executor& guarded() { return guarded_; }

 private:
  Executor& guarded_;
};

}  // namespace podwave::cli
