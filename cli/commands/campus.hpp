#pragma once

#include "cli/commands/justification.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"

// The commands of a site on PostgreSQL.
namespace podwave::cli {

struct DatabaseOptions {};
ExitCode run_db_init(const DatabaseOptions& options, const Console& console);
ExitCode run_db_migrate(const DatabaseOptions& options, const Console& console);

struct WorkerOptions {
  std::string label;
};
ExitCode run_worker(const WorkerOptions& options, const Console& console);

struct WorkersOptions {};
ExitCode run_workers(const WorkersOptions& options, const Console& console);

struct FenceOptions {
  int member = 0;
  bool yes = false;
  Justification why;
};
ExitCode run_fence(const FenceOptions& options, const Console& console);

}  // namespace podwave::cli
