#include "adapters/amd/domain.hpp"

#include <set>

#include "adapters/access/versions.hpp"
#include "adapters/amd/reader.hpp"

namespace podwave::adapters::amd {
namespace {

/// UALink numbers no more. A size that is not set reads as 0, or as all ones.
constexpr long most_accelerators = 1024;

/// A partitioned GPU is listed once for each partition, as the functions of one PCI slot.
void add_gpus(const SmiReply& list, Observation& found) {
  std::set<std::string> slots;
  for (const auto& [gpu, record] : list.gpus) slots.insert(slot_of(record["bdf"].text()));
  if (!slots.empty() && !slots.contains("")) found.gpus = static_cast<int>(slots.size());
}

void add_domain(const SmiReply& fabric, Observation& found) {
  for (const auto& [gpu, record] : fabric.gpus) {
    const Json facts = record["fabric"]["fabric_info"];
    found.domain = known_domain(facts["ppod_id"].text());
    if (found.domain.empty()) continue;
    const long size = facts["ppod_size"].integer().value_or(0);
    if (size > 0 && size <= most_accelerators) found.domain_gpus = static_cast<int>(size);
    return;
  }
}

}  // namespace

io::Task<> probe_domain(Probing probing) {
  const auto driver = probing.found.inventory.find("driver");
  if (driver == probing.found.inventory.end() || !driver->second) co_return;
  Reader reader{probing.errand, probing.device};
  const SmiReply list = co_await reader.smi("list");
  add_gpus(list, probing.found);
  if (probing.setting("fabric") != name_of(Fabric::ifoe)) co_return;
  const SmiReply fabric = co_await reader.smi("fabric");
  add_domain(fabric, probing.found);
}

}  // namespace podwave::adapters::amd
