#include "adapters/nvidia/holdings.hpp"

#include <algorithm>

#include "adapters/access/versions.hpp"
#include "adapters/nvidia/tray.hpp"
#include "adapters/redfish/collection.hpp"
#include "adapters/redfish/firmware.hpp"
#include "adapters/redfish/update_verdict.hpp"

namespace podwave::adapters::nvidia {

Holdings::Holdings(const std::vector<Json>& entries, const std::vector<redfish::TaskRecord>& tasks) {
  for (const Json& entry : entries) running_.emplace(redfish::id_of(entry), known_version(entry["Version"].text()));
  for (const redfish::TaskRecord& task : tasks) {
    if (!is_update(task)) continue;
    for (const redfish::Message& message : task.messages) note(message);
    last_failure_ = failure_of(task);
  }
  for (const Json& entry : entries) {
    if (!nvidia_oem(entry)["InactiveFirmwareSlot"]) continue;
    shows_slots_ = true;
    const std::string id{redfish::id_of(entry)};
    pending_.erase(id);
    staged_.erase(id);
    if (const auto slot = redfish::waiting_slot(entry)) (slot->is_staged ? staged_ : pending_)[id] = slot->version;
  }
}

void Holdings::note(const redfish::Message& message) {
  const bool installed = message.key == "Update.UpdateSuccessful";
  const bool staged = message.key == "NvidiaUpdate.StageSuccessful";
  if (message.arguments.size() != 2 || (!installed && !staged)) return;
  const std::string& id = message.arguments[0];
  const auto version = known_version(message.arguments[1]);
  if (!version) return;
  (installed ? staged_ : pending_).erase(id);
  (installed ? pending_ : staged_)[id] = version;
}

std::optional<Holdings::FailedUpdate> Holdings::failure_of(const redfish::TaskRecord& task) const {
  const redfish::UpdateVerdict verdict = judge_update(task);
  if (verdict.succeeded()) return std::nullopt;
  FailedUpdate failure{.too_old = verdict.kind == redfish::UpdateVerdict::Kind::older};
  for (const redfish::Message& message : task.messages) {
    for (const std::string& argument : message.arguments) {
      if (message.critical && running_.contains(argument)) failure.entries.push_back(argument);
    }
  }
  return failure;
}

bool Holdings::are_whole(const Inventory& images) const {
  if (!last_failure_) return true;
  // The slots may show that a later update, whose task is gone, has made the failure good.
  const auto is_there = [&](const std::string& id) { return images.contains(id); };
  return shows_slots_ && !last_failure_->too_old && !last_failure_->entries.empty() &&
         std::ranges::all_of(last_failure_->entries, is_there);
}

bool Holdings::has_installed(const Target& target) const {
  if (pending_.empty()) return runs(target);
  if (!are_whole(pending_) || !belong_to(pending_, target)) return false;
  Inventory next = pending_;
  next.insert(running_.begin(), running_.end());
  return target.is_met_by(next);
}

bool Holdings::has_staged(const Target& target) const {
  return are_whole(staged_) && belong_to(staged_, target);
}

}  // namespace podwave::adapters::nvidia
