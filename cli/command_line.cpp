#include "cli/command_line.hpp"

#include <filesystem>

#include <fmt/core.h>

#include "cli/app/interrupt.hpp"
#include "cli/app/site_database.hpp"
#include "cli/usage/usage.hpp"
#include "plans/base/error.hpp"

namespace podwave::cli {
namespace {

constexpr const char* footer = R"(A first rollout, on emulated racks:
  podwave lab init lab --pods gb300-nvl72=6 && cd lab
  podwave lab serve &
  podwave plan releases/new.yaml -o new.plan
  podwave apply new.plan

Exit codes: 0 done, 1 podwave could not work, 2 bad input, 3 halted, 4 finished with exceptions,
5 another controller is running, 130 interrupted.)";

struct Place {
  std::string folder;
  std::string database;
};

void enter(const std::string& folder) {
  std::error_code error;
  if (!folder.empty()) std::filesystem::current_path(folder, error);
  if (error) throw InputError{fmt::format("cannot change to {}: {}", folder, error.message())};
}

ExitCode run_in(const Place& place, const Choice& choice) {
  const Console console{choice.json};
  const auto fail = [&](const std::exception& error, ExitCode code) {
    console.error(error.what());
    return code;
  };
  try {
    enter(place.folder);
    if (!place.database.empty()) choose_database(place.database);
    return choice.run(console);
  } catch (const InputError& error) {
    return fail(error, ExitCode::bad_input);
  } catch (const DeviceTrouble& error) {
    return fail(error, ExitCode::exceptions);
  } catch (const std::exception& error) {
    return fail(error, ExitCode::broken);
  }
}

Program program_of(Place& place) {
  const auto declare = [&place](Command& root) {
    root.text("-C", place.folder, "Change to the site's folder first").named("SITE");
    root.text("--db", place.database, "The site's PostgreSQL database, in place of fleet.yaml's").named("URL");
    declare_files(root);
    declare_import(root);
    declare_releases(root);
    declare_images(root);
    declare_rollouts(root);
    declare_serving(root);
    declare_drift(root);
    declare_queries(root);
    declare_audit(root);
    declare_steering(root);
    declare_recovery(root);
    declare_interruptions(root);
    declare_campus(root);
    declare_emulation(root);
  };
  return {"Rolls firmware and drivers across a GPU fleet, pod by pod, in waves.", footer, declare};
}

}  // namespace

ExitCode run(int argc, const char* const* argv) {
  handle_signals();
  Place place;
  Choice choice;
  if (const auto code = parse(program_of(place), argc, argv, choice)) return *code;
  return run_in(place, choice);
}

Outline outline() {
  Place unused;
  return outline_of(program_of(unused));
}

}  // namespace podwave::cli
