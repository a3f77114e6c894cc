#pragma once

#include <vector>

#include "adapters/emulator/site.hpp"
#include "plans/base/random.hpp"

namespace podwave::emulator {

/// The jobs of a mix that wait for pods. The seed alone decides their sizes, their lengths and the order they come in.
class JobQueue {
 public:
  struct Start {
    std::vector<std::size_t> pods;
    Duration length;
  };

  /// No job is larger than the `usable` ones among the site's `pods`.
  JobQueue(const JobMix& mix, std::uint64_t seed, std::size_t pods, std::size_t usable);

  /// The jobs that start on the `free` pods, while `busy` others have one.
  std::vector<Start> take(std::vector<std::size_t> free, std::size_t busy);

 private:
  struct Waiting {
    std::size_t pods;
    Duration length;
    /// Each job picks its pods from a stream of its own, so that what is free does not shift the jobs that follow.
    std::uint64_t placement;
  };

  Waiting draw();

  JobMix mix_;
  double busy_pods_;
  Random random_;
  std::vector<Waiting> waiting_;
};

}  // namespace podwave::emulator
