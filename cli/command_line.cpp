#include "cli/command_line.hpp"

#include <functional>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "cli/app/interrupt.hpp"
#include "cli/commands/commands.hpp"
#include "plans/base/error.hpp"

namespace podwave::cli {
namespace {

constexpr std::string_view footer = R"(A first rollout, on emulated racks:
  podwave lab init lab --pods gb300-nvl72=6 && cd lab
  podwave lab serve &
  podwave plan releases/new.yaml -o new.plan
  podwave apply new.plan

Exit codes: 0 done, 1 podwave could not work, 2 bad input, 3 halted, 4 finished with exceptions, 130 interrupted.)";

template <NamedEnum E, class Value>
void add_choice(CLI::App& command, const std::string& name, Value& value, const std::string& help) {
  const auto names = enum_names(E{});
  command
      .add_option_function<std::string>(
          name, [&value](const std::string& word) { value = *parse_enum<E>(word); }, help)
      ->check(CLI::IsMember(std::vector<std::string>(names.begin(), names.end())));
}

/// Digits only: CLI11 would wrap a negative number round.
CLI::Option* add_seed(CLI::App& command, std::optional<std::uint64_t>& seed, const std::string& help) {
  const auto is_number = [](const std::string& text) {
    const bool fits = !text.empty() && text.size() < 20 && text.find_first_not_of("0123456789") == std::string::npos;
    return fits ? std::string{} : text + " is not a whole number of up to 19 digits";
  };
  return command
      .add_option_function<std::string>(
          "--seed", [&seed](const std::string& text) { seed = std::stoull(text); }, help)
      ->type_name("N")
      ->check(is_number);
}

void add_selector(CLI::App& command, Selector& selector) {
  const auto add = [&](const char* name, std::vector<std::string>& values, const char* type, const char* help) {
    // One string each: CLI11 would take a range in brackets for a list of its own.
    command
        .add_option_function<std::string>(
            name, [&values](const std::string& value) { values.push_back(value); }, help)
        ->trigger_on_parse()
        ->type_name(type);
  };
  add("--pod", selector.pods, "NAME", "Only these pods; takes ranges such as 'r[001-020]'");
  add("--device", selector.devices, "NAME", "Only these devices; takes ranges");
  add("--platform", selector.platforms, "NAME", "Only pods of this platform");
  add("--label", selector.labels, "KEY=VALUE", "Only pods with this label");
}

void add_policy(CLI::App& command, std::string& file) {
  command.add_option("--policy", file, "Use this file in place of policy.yaml")->type_name("FILE");
}

void add_faults(CLI::App& command, FaultOptions& options, const char* usual) {
  add_choice<emulator::Faults>(command, "--faults", options.faults,
                               fmt::format("How unreliable the racks are (default: {})", usual));
  add_choice<emulator::BadRelease>(command, "--bad-release", options.bad_release, "Make the new firmware misbehave");
  add_seed(command, options.seed, "The same seed gives the same faults (default: 1)");
}

void add_rollout(CLI::App& command, std::string& name, const char* help) {
  command.add_option("--rollout", name, help)->type_name("NAME");
}

class Parser {
 public:
  Parser() {
    app_.footer(std::string{footer});
    app_.set_version_flag("--version", "podwave " PODWAVE_VERSION);
    app_.add_option("-C", folder_, "Change to the site's folder first")->type_name("SITE");
    app_.add_flag("--json", json_, "Print the result as JSON");
    app_.require_subcommand(0, 1);
    add_file_commands();
    add_rollout_commands();
    add_queries();
    add_emulation();
  }

  ExitCode run(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? ExitCode::done : ExitCode::bad_input;
    }
    if (!chosen_) {
      fmt::print(stderr, "{}", app_.help());
      return ExitCode::bad_input;
    }
    const Console console{json_};
    const auto fail = [&](const std::exception& error, ExitCode code) {
      console.error(error.what());
      return code;
    };
    try {
      enter_folder();
      return chosen_(console);
    } catch (const InputError& error) {
      return fail(error, ExitCode::bad_input);
    } catch (const DeviceTrouble& error) {
      return fail(error, ExitCode::exceptions);
    } catch (const std::exception& error) {
      return fail(error, ExitCode::broken);
    }
  }

 private:
  void enter_folder() const {
    std::error_code error;
    if (!folder_.empty()) std::filesystem::current_path(folder_, error);
    if (error) throw InputError{fmt::format("cannot change to {}: {}", folder_, error.message())};
  }

  template <class Options>
  std::pair<CLI::App&, Options&> add(CLI::App& parent, const char* name, const char* help,
                                     ExitCode (*command)(const Options&, const Console&)) {
    const auto options = std::make_shared<Options>();
    CLI::App& added = *parent.add_subcommand(name, help);
    added.footer(std::string{});
    added.add_flag("--json", json_, "Print the result as JSON");
    added.callback([this, command, options] { chosen_ = std::bind_front(command, std::cref(*options)); });
    return {added, *options};
  }

  void add_file_commands() {
    auto [init, init_options] = add(app_, "init", "Write the files of a new site, with comments", run_init);
    init.add_option("DIR", init_options.folder, "Where (default: here)");

    auto [check, check_options] =
        add(app_, "check", "Find the mistakes in files, touching no device or secret", run_check);
    check.add_option("FILE", check_options.files, "Fleet, policy, release or profile files (default: the site's)");

    auto [platforms, platform_options] =
        add(app_, "platforms", "List the kinds of pod that podwave knows", run_platforms);
    platforms.add_option("NAME", platform_options.name, "Show this one's components and steps");
  }

  void add_rollout_commands() {
    auto [scan, scan_options] = add(app_, "scan", "Read the versions that devices run, changing nothing", run_scan);
    add_selector(scan, scan_options.selector);

    auto [plan, plan_options] =
        add(app_, "plan", "Show what a release would change, in which waves, and how long it takes", run_plan);
    plan.add_option("RELEASE", plan_options.release, "The release file")->required();
    plan.add_option("-o,--out", plan_options.out, "Save the plan, for `apply`")->type_name("FILE");
    plan.add_flag("--no-scan", plan_options.no_scan, "Use the versions that were last read");
    add_policy(plan, plan_options.policy);
    add_seed(plan, plan_options.seed, "Draw the canaries and the order with this seed");
    add_selector(plan, plan_options.selector);

    auto [apply, apply_options] = add(app_, "apply", "Carry out a plan, or continue it", run_apply);
    apply.add_option("PLAN", apply_options.plan, "A file from `plan -o`");
    add_rollout(apply, apply_options.rollout, "Continue this rollout, in place of naming its plan");
    apply.add_flag("-y,--yes", apply_options.yes, "Do not ask for confirmation");
    apply.add_option("--reason", apply_options.reason, "Why, for the history");
    apply.add_option("--ticket", apply_options.ticket, "A ticket, for the history");
  }

  void add_queries() {
    auto [status, status_options] = add(app_, "status", "Show where rollouts stand", run_status);
    add_rollout(status, status_options.rollout, "Only this one (default: the unfinished ones, or the latest)");
    status.add_flag("--watch", status_options.watch, "Follow the rollout until it ends");

    auto [why, why_options] = add(app_, "why", "Say what a rollout, a pod or a device is waiting for", run_why);
    why.add_option("NAME", why_options.name, "A pod or a device");
    add_rollout(why, why_options.rollout, "Only in this one (default: the unfinished ones, or the latest)");

    auto [report, report_options] = add(app_, "report", "Give a rollout's outcome and pod times", run_report);
    add_rollout(report, report_options.rollout, "Which one (default: the latest)");
  }

  void add_emulation() {
    auto [rehearse, options] =
        add(app_, "rehearse", "Run a whole rollout on an emulated twin of the site, in virtual time", run_rehearse);
    rehearse.add_option("RELEASE", options.release, "The release file")->required();
    add_policy(rehearse, options.policy);
    add_faults(rehearse, options.faults, "standard");
    add_selector(rehearse, options.selector);

    CLI::App& lab =
        *app_.add_subcommand("lab", "Emulated racks behind real HTTPS and SSH, on loopback")->require_subcommand(1);
    lab.footer(std::string{});
    auto [init, init_options] =
        add(lab, "init", "Write a site of emulated racks, with an old and a new release", run_lab_init);
    init.add_option("DIR", init_options.folder, "A new or empty folder")->required();
    init.add_option("--pods", init_options.pods, "How many of each platform")->type_name("PLATFORM=N,...")->required();
    init.add_option("--speed", init_options.speed, "How many times faster than real time the site runs")
        ->check(CLI::Range(1, 10'000))
        ->capture_default_str();
    init.add_flag("--full-size", init_options.full_size, "Write sparse images of the real size");

    auto [serve, serve_options] = add(lab, "serve", "Serve the racks until interrupted", run_lab_serve);
    add_faults(serve, serve_options.faults, "none");
    add_policy(serve, serve_options.policy);
    serve.add_flag("--effects", serve_options.effects, "Print a line for each thing that is done to a device");

    add(lab, "truth", "Print what the devices really hold, and any violation", run_lab_truth);
  }

  CLI::App app_{"Rolls firmware and drivers across a GPU fleet, pod by pod, in waves.", "podwave"};
  std::string folder_;
  bool json_ = false;
  std::function<ExitCode(const Console&)> chosen_;
};

}  // namespace

ExitCode run(int argc, const char* const* argv) {
  handle_signals();
  return Parser{}.run(argc, argv);
}

}  // namespace podwave::cli
