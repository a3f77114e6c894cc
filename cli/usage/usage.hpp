#pragma once

#include "cli/usage/command.hpp"

// Each declares a few commands and their arguments, in the file of its name.
namespace podwave::cli {

void declare_files(Command& root);
void declare_import(Command& root);
void declare_releases(Command& root);
void declare_images(Command& root);
void declare_rollouts(Command& root);
void declare_drift(Command& root);
void declare_serving(Command& root);
void declare_queries(Command& root);
void declare_audit(Command& root);
void declare_steering(Command& root);
void declare_recovery(Command& root);
void declare_interruptions(Command& root);
void declare_campus(Command& root);
void declare_emulation(Command& root);

constexpr const char* no_scan_help = "Go by the last readings, and contact no device";

}  // namespace podwave::cli
