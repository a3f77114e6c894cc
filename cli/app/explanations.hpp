#pragma once

#include "cli/app/site.hpp"
#include "orchestrator/engine/hold.hpp"

namespace podwave::cli {

/// Where a rollout, a pod or a device stands, and what it waits for.
struct Explanation {
  std::string rollout;
  std::string subject;
  std::string state;
  std::string note;
  std::vector<Hold> holds;
  /// What is needed besides the commands of its holds.
  std::string remedy;

  [[nodiscard]] bool waits_for_person() const;
};

struct Inspected {
  const Fleet& fleet;
  db::Database& database;
  bool has_controller = false;
};

/// Of a pod or a device; or with no name, of the rollouts and the pods that they are working on.
std::vector<Explanation> explain(const Inspected& site, const std::string& name, const std::string& rollout_name);
std::vector<Explanation> explain(Site& site, const std::string& name, const std::string& rollout_name);

std::string command_to_repair(const Fleet& fleet, const Quarantine& quarantine);

}  // namespace podwave::cli
