#include "orchestrator/engine/drain_queue.hpp"

namespace podwave {

void DrainQueue::remove(Turn turn) {
  open_.erase(turn);
  if (const auto place = places_.extract(turn)) parked_.at(place.mapped()).erase(turn);
}

std::optional<Turn> DrainQueue::next(std::optional<Turn> after) const {
  const auto found = after ? open_.upper_bound(*after) : open_.begin();
  return found == open_.end() ? std::nullopt : std::optional{*found};
}

void DrainQueue::park(Turn turn, const Domain& full) {
  parked_[&full].insert(open_.extract(turn));
  places_.emplace(turn, &full);
}

void DrainQueue::unpark(const Domain& eased) {
  auto parked = parked_.extract(&eased);
  if (!parked) return;
  for (const Turn turn : parked.mapped()) places_.erase(turn);
  open_.merge(parked.mapped());
}

void DrainQueue::unpark_all() {
  for (auto& [domain, turns] : parked_) open_.merge(turns);
  parked_.clear();
  places_.clear();
}

}  // namespace podwave
