#pragma once

#include <string>
#include <vector>

#include "cli/commands/justification.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"
#include "plans/import/topology.hpp"

namespace podwave::cli {

struct ImportOptions {
  importing::MappingFlags mapping;
  bool prune = false;
  bool allow_shrink = false;
  bool dry_run = false;
  bool yes = false;
  Justification why;
};

struct CsvImportOptions : ImportOptions {
  std::string file;
};
ExitCode run_import_csv(const CsvImportOptions& options, const Console& console);

struct NetboxImportOptions : ImportOptions {
  std::string url;
  std::string token_file;
  std::string ca_file;
  std::string proxy;
  std::vector<std::string> filters;
  int page_size = 1000;
};
ExitCode run_import_netbox(const NetboxImportOptions& options, const Console& console);

struct SlurmImportOptions : ImportOptions {
  importing::TopologyChoice choice;
};
ExitCode run_import_slurm(const SlurmImportOptions& options, const Console& console);

}  // namespace podwave::cli
