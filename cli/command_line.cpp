#include "cli/command_line.hpp"

#include <charconv>
#include <functional>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "cli/app/interrupt.hpp"
#include "cli/commands/commands.hpp"
#include "plans/base/error.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

constexpr std::string_view footer = R"(A first rollout, on emulated racks:
  podwave lab init lab --pods gb300-nvl72=6 && cd lab
  podwave lab serve &
  podwave plan releases/new.yaml -o new.plan
  podwave apply new.plan

Exit codes: 0 done, 1 podwave could not work, 2 bad input, 3 halted, 4 finished with exceptions,
5 another controller is running, 130 interrupted.)";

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

/// Zero if it is none.
std::size_t whole_number(std::string_view text) {
  std::uint32_t number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

/// One string each time: CLI11 would take a range in brackets for a list of its own.
void add_repeatable(CLI::App& command, const char* name, std::vector<std::string>& values, const char* type,
                    const char* help) {
  command
      .add_option_function<std::string>(
          name, [&values](const std::string& value) { values.push_back(value); }, help)
      ->trigger_on_parse()
      ->type_name(type);
}

void add_selector(CLI::App& command, Selector& selector) {
  const auto add = std::bind_front(add_repeatable, std::ref(command));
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

void add_justification(CLI::App& command, Justification& why) {
  command.add_option("--reason", why.reason, "Why, for the history");
  command.add_option("--ticket", why.ticket, "A ticket, for the history");
}

void add_yes(CLI::App& command, bool& yes) {
  command.add_flag("-y,--yes", yes, "Do not ask for confirmation");
}

void add_jobs(CLI::App& command, std::optional<emulator::JobMix>& jobs) {
  const auto add = [&](const char* name, const char* type, const char* help, auto set) {
    const auto read = [&jobs, name, type, set](const std::string& text) {
      if (!set(jobs ? *jobs : jobs.emplace(), text))
        throw CLI::ValidationError{name, fmt::format("{} should be like {}", text, type)};
    };
    command.add_option_function<std::string>(name, read, help)->type_name(type);
  };
  add("--jobs", "90%", "Keep this share of the pods busy with jobs of whole pods",
      [](emulator::JobMix& mix, const std::string& text) {
        const auto percent = text.ends_with('%') ? whole_number(std::string_view{text}.substr(0, text.size() - 1)) : 0;
        mix.busy = static_cast<double>(percent) / 100;
        return percent > 0 && percent <= 100;
      });
  add("--job-pods", "1-32", "How many pods a job has", [](emulator::JobMix& mix, const std::string& text) {
    const auto ends = split(text, '-');
    mix.fewest_pods = whole_number(ends.front());
    mix.most_pods = whole_number(ends.back());
    return ends.size() <= 2 && mix.fewest_pods > 0 && mix.fewest_pods <= mix.most_pods;
  });
  add("--job-time", "1h-24h", "How long a job runs", [](emulator::JobMix& mix, const std::string& text) {
    const auto ends = split(text, '-');
    mix.shortest = parse_duration(ends.front()).value_or(Duration{});
    mix.longest = parse_duration(ends.back()).value_or(Duration{});
    return ends.size() <= 2 && mix.shortest >= std::chrono::minutes{1} && mix.shortest <= mix.longest;
  });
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
    add_steering();
    add_recovery();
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
  enum class Scope { rollout, pods };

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

  CLI::App& add_family(const char* name, const char* help) {
    return *app_.add_subcommand(name, help)->require_subcommand(1)->footer(std::string{});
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
    add_repeatable(plan, "--canary", plan_options.canaries, "POD", "Make these pods the canaries");
    add_repeatable(plan, "--exclude", plan_options.excluded, "POD", "Leave these pods out");
    plan.add_option("--steps", plan_options.steps_of, "Print the requests and commands that this pod would get")
        ->type_name("POD")
        ->excludes("--out")
        ->excludes("--canary")
        ->excludes("--pod")
        ->excludes("--device")
        ->excludes("--platform")
        ->excludes("--label");

    auto [preflight, preflight_options] =
        add(app_, "preflight", "Check a plan's images, logins, tools, disks and scheduler, changing nothing",
            run_preflight);
    preflight.add_option("PLAN", preflight_options.plan, "A file from `plan -o`")->required();

    auto [apply, apply_options] = add(app_, "apply", "Carry out a plan, or continue it", run_apply);
    apply.add_option("PLAN", apply_options.plan, "A file from `plan -o`");
    add_rollout(apply, apply_options.rollout, "Continue this rollout, in place of naming its plan");
    add_yes(apply, apply_options.yes);
    apply.add_flag("--detach", apply_options.detach, "Hand it to the running controller, and return");
    apply.add_flag("--step", apply_options.step, "Confirm each disruptive step")->excludes("--detach");
    add_choice<Priority>(apply, "--priority", apply_options.priority,
                         "An urgent rollout goes first, and may cross a freeze");
    add_justification(apply, apply_options.why);

    auto [validate, validate_options] =
        add(app_, "validate", "Drain pods, run the gates and return them, flashing nothing", run_validate);
    add_selector(validate, validate_options.selector);
    add_policy(validate, validate_options.policy);
    add_yes(validate, validate_options.yes);
    add_justification(validate, validate_options.why);

    add(app_, "serve", "Be the site's controller until interrupted", run_serve);
  }

  std::pair<CLI::App&, SteerOptions&> add_steer(const char* name, const char* help,
                                                ExitCode (*run_it)(const SteerOptions&, const Console&),
                                                std::initializer_list<Scope> scopes) {
    auto [command, options] = add(app_, name, help, run_it);
    command.group("Steering");
    for (const Scope scope : scopes) {
      scope == Scope::pods ? add_selector(command, options.selector)
                           : add_rollout(command, options.rollout, "Which one, if there are several");
    }
    add_justification(command, options.why);
    return {command, options};
  }

  void add_steering() {
    add_steer("pause", "Take no more pods; those half-way finish", run_pause, {Scope::rollout});
    add_steer("resume", "End a pause or a stop", run_resume, {Scope::rollout, Scope::pods});
    auto [approve, approval] = add_steer("approve", "Let a wave begin", run_approve, {Scope::rollout});
    approve.add_option("WAVE", approval.subject, "The wave's name")->required();
    add_steer("abort", "End a rollout; pods half-way finish", run_abort, {Scope::rollout});
    auto [amend, amendment] = add_steer("amend", "Change a running rollout's policy", run_amend, {Scope::rollout});
    amend.add_option("--policy", amendment.subject, "The new policy")->type_name("FILE")->required();
    auto [overrule, overruling] =
        add_steer("override", "Have a gate only observe, for a time", run_override, {Scope::rollout});
    overrule
        .add_option("GATE", overruling.subject, "before, health, links, stress, performance, interruptions or site")
        ->required();
    overrule.add_option("--for", overruling.length, "How long, such as 2h")->type_name("TIME")->required();
    add_steer("stop", "Emergency: send nothing more, until `resume`", run_stop, {Scope::pods});
    add_steer("retry", "Try paused, skipped or rolled-back pods again", run_retry, {Scope::rollout, Scope::pods});
    add_steer("skip", "Leave pods out of a running rollout", run_skip, {Scope::rollout, Scope::pods});
    add_steer("hold", "Keep every rollout's hands off pods", run_hold, {Scope::pods});
    add_steer("unhold", "End a hold", run_unhold, {Scope::pods});

    auto [trust, trust_options] = add(app_, "trust", "Accept devices' new certificates or host keys", run_trust);
    trust.group("Steering");
    add_selector(trust, trust_options.selector);
    add_yes(trust, trust_options.yes);
    add_justification(trust, trust_options.why);
  }

  void add_recovery() {
    auto [rollback, options] =
        add(app_, "rollback", "Take updated pods back, also after a rollout has ended", run_rollback);
    add_selector(rollback, options.selector);
    rollback.add_flag("--all", options.all, "Every pod that the rollout has updated; this also halts it");
    add_rollout(rollback, options.rollout, "Which one (default: the latest update)");
    rollback.add_option("--to", options.to, "Go to this release, not to what the pods were found with")
        ->type_name("RELEASE");
    add_policy(rollback, options.policy);
    add_yes(rollback, options.yes);
    add_justification(rollback, options.why);

    CLI::App& quarantine = add_family("quarantine", "Hardware that is kept out of service until it passes validation");
    auto [list, listing] = add(quarantine, "list", "Show what is out, and what should be retired", run_quarantine_list);
    add_selector(list, listing.selector);
    const auto add_order = [&](const char* name, const char* help, auto* run_it) {
      auto [command, order] = add(quarantine, name, help, run_it);
      add_selector(command, order.selector);
      add_yes(command, order.yes);
      add_justification(command, order.why);
      return std::pair<CLI::App&, QuarantineOptions&>{command, order};
    };
    add_order("add", "Drain trays or pods, and keep them out of service", run_quarantine_add);
    auto [repair, repairing] =
        add_order("repair", "Bring hardware to its baseline, validate it and return it", run_quarantine_repair);
    repair.add_option("--release", repairing.release, "Go by this release where no baseline is known")
        ->type_name("RELEASE");
    add_policy(repair, repairing.policy);
    add_order("release", "Override: return hardware untested, with a --reason", run_quarantine_release);

    auto [evidence, wanted] =
        add(app_, "evidence", "Bundle a device's logs, task messages and verdicts for a ticket", run_evidence);
    evidence.add_option("DEVICE", wanted.device, "The device's name")->required();
    evidence.add_option("-o,--out", wanted.out, "The .tar.gz file to write")->type_name("FILE");
    evidence.add_flag("--offline", wanted.offline, "Use the history alone, and read nothing from the device");

    CLI::App& interruptions = add_family("interruptions", "Events for the interruptions gate");
    auto [load, loading] = add(interruptions, "import", "Read them from a CSV file", run_import_interruptions);
    load.add_option("FILE", loading.file, "With the columns time, device and, if known, job")->required();
    add_rollout(load, loading.rollout, "Only for this one (default: the unfinished ones)");
    add_justification(load, loading.why);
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
    add_jobs(rehearse, options.faults.jobs);
    add_selector(rehearse, options.selector);

    CLI::App& lab = add_family("lab", "Emulated racks behind real HTTPS and SSH, on loopback");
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
    add_jobs(serve, serve_options.faults.jobs);
    add_policy(serve, serve_options.policy);
    serve.add_flag("--own-scheduler", serve_options.own_scheduler,
                   "The fleet file names a real scheduler, whose drains the racks cannot see");
    add_repeatable(serve, "--defect", serve_options.defects, "DEVICE=KIND",
                   "Give a device a hardware fault, for this run");
    add_repeatable(serve, "--swap", serve_options.swaps, "DEVICE",
                   "Replace a device with a new one on the old release");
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
