#pragma once

#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"
#include "plans/gate_rules.hpp"
#include "plans/selector.hpp"

// The commands that read the history. An empty `database` is the site's own.
namespace podwave::cli {

enum class Topic { events, requests, versions, changes, verdicts, pods };
constexpr auto enum_names(Topic /*tag*/) {
  return words("events", "requests", "versions", "changes", "verdicts", "pods");
}

struct HistoryOptions {
  std::optional<Topic> topic;
  std::string database;
  Selector selector;
  std::vector<std::string> serials;
  std::string rollout;
  std::vector<std::string> components;
  std::vector<std::string> versions;
  std::vector<std::string> people;
  std::vector<std::string> outcomes;
  std::vector<std::string> kinds;
  std::vector<std::string> steps;
  std::vector<std::string> actions;
  std::optional<Gate> gate;
  std::string since;
  std::string until;
  std::string at;
  std::string zone;
  bool detail = false;
  bool evidence = false;
  /// Zero for none.
  std::optional<std::size_t> limit;
  bool csv = false;
  std::optional<std::string> sql;
};
ExitCode run_history(const HistoryOptions& options, const Console& console);

struct VerifyOptions {
  std::string database;
  std::vector<std::string> heads;
};
ExitCode run_audit_verify(const VerifyOptions& options, const Console& console);

struct BackupOptions {
  std::string file;
};
ExitCode run_backup(const BackupOptions& options, const Console& console);

}  // namespace podwave::cli
