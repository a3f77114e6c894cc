#include "cli/usage/command.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "cli/commands/justification.hpp"
#include "plans/base/text.hpp"
#include "plans/selector.hpp"
#include "plans/spelling.hpp"

namespace podwave::cli {
namespace {

std::unique_ptr<CLI::App> parser_of(const Program& program, Choice& choice) {
  auto app = std::make_unique<CLI::App>(program.description, "podwave");
  app->footer(std::string{program.footer});
  app->set_version_flag("--version", "podwave " PODWAVE_VERSION, "Print the version and exit");
  app->require_subcommand(0, 1);
  // The program's own flags may also follow the command.
  app->fallthrough();
  app->get_formatter()->label("SUBCOMMAND", "COMMAND");
  app->get_formatter()->label("Positionals", "Arguments");
  Command root{*app, choice};
  root.flag("--json", choice.json, "Print the result as JSON");
  program.declare(root);
  return app;
}

std::string path_of(const CLI::App& command) {
  return command.get_parent() == nullptr ? command.get_name()
                                         : path_of(*command.get_parent()) + " " + command.get_name();
}

ArgumentOutline outline_of(const CLI::Option& option) {
  ArgumentOutline argument{.help = option.get_description(),
                           .is_required = option.get_required(),
                           .may_repeat = option.get_expected_max() > 1};
  for (const std::string& name : option.get_snames()) argument.flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) argument.flags.push_back("--" + name);
  // Such as "WORD:{none,storm}".
  const std::string type = option.get_type_name();
  if (option.get_expected_max() > 0)
    argument.value = argument.flags.empty() ? option.get_name(true) : type.substr(0, type.find(':'));
  if (const auto opening = type.find(":{"); opening != std::string::npos) {
    const std::string list = type.substr(opening + 2, type.find('}', opening) - opening - 2);
    argument.choices = CLI::detail::split(list, ',');
  }
  return argument;
}

CommandOutline outline_of(const CLI::App& app) {
  CommandOutline command{.path = path_of(app), .help = app.get_description()};
  for (const CLI::Option* option : app.get_options()) command.arguments.push_back(outline_of(*option));
  for (const CLI::App* below : app.get_subcommands(nullptr)) command.commands.push_back(below->get_name());
  return command;
}

void add_outlines(const CLI::App& app, Outline& outline) {
  outline.push_back(outline_of(app));
  for (const CLI::App* below : app.get_subcommands(nullptr)) add_outlines(*below, outline);
}

std::string describe_mistake(const CLI::App& root, const CLI::ParseError& mistake) {
  const CLI::App* reached = &root;
  while (!reached->get_subcommands().empty()) reached = reached->get_subcommands().front();
  const CommandOutline command = outline_of(*reached);
  const std::vector<std::string> strays = root.remaining(true);
  std::string cause = printable(mistake.what());
  if (!strays.empty() && strays.front().starts_with('-')) {
    const std::string flag = strays.front().substr(0, strays.front().find('='));
    std::vector<std::string_view> flags;
    for (const ArgumentOutline& known : command.arguments)
      flags.insert(flags.end(), known.flags.begin(), known.flags.end());
    cause = fmt::format("`{}` has no flag `{}`", command.path, printable(flag));
    if (const auto meant = nearest(flag, flags)) cause += fmt::format("; did you mean `{}`?", *meant);
  } else if (!strays.empty() && !command.commands.empty()) {
    const std::vector<std::string_view> names{command.commands.begin(), command.commands.end()};
    cause = fmt::format("there is no command `{} {}`", command.path, printable(strays.front()));
    if (const auto meant = nearest(strays.front(), names)) cause += fmt::format("; did you mean `{}`?", *meant);
  } else if (!strays.empty()) {
    cause = fmt::format("`{}` is one argument too many", printable(strays.front()));
  } else if (reached != &root && !command.commands.empty()) {
    cause = fmt::format("`{}` needs one of: {}", command.path, join(command.commands));
  }
  return fmt::format("{}\nSee `{} --help`.", cause, command.path);
}

}  // namespace

Argument Argument::required() {
  return Argument{option_->required()};
}

Argument Argument::named(const char* value) {
  return Argument{option_->type_name(value)};
}

Argument Argument::excludes(const char* flag) {
  return Argument{option_->excludes(flag)};
}

Argument Argument::needs(const char* flag) {
  return Argument{option_->needs(flag)};
}

Command Command::add_runnable(const char* name, const char* help, std::function<ExitCode(const Console&)> run) {
  Command added{*app_->add_subcommand(name, help)->footer(std::string{}), *choice_};
  added.flag("--json", choice_->json, "Print the result as JSON");
  added.app_->callback([choice = choice_, run = std::move(run)] { choice->run = run; });
  return added;
}

Command Command::family(const char* name, const char* help) {
  return {*app_->add_subcommand(name, help)->require_subcommand(1)->footer(std::string{}), *choice_};
}

void Command::group(const char* heading) {
  app_->group(heading);
}

Argument Command::text(const char* name, std::string& value, const char* help) {
  // A shell variable that is not set must not pass for a flag that is not given.
  const auto is_given = [](const std::string& text) {
    return text.empty() ? "it is empty; give it a value, or leave it out" : "";
  };
  return Argument{app_->add_option(name, value, help)->check(is_given)};
}

Argument Command::texts(const char* name, std::vector<std::string>& values, const char* help) {
  if (name[0] != '-') return Argument{app_->add_option(name, values, help)};
  // One string each time: CLI11 would take a range in brackets for a list of its own.
  const auto take = [&values](const std::string& value) { values.push_back(value); };
  return Argument{app_->add_option_function<std::string>(name, take, help)->trigger_on_parse()};
}

Argument Command::flag(const char* name, bool& value, const char* help) {
  return Argument{app_->add_flag(name, value, help)};
}

Argument Command::number(const char* name, int& value, int least, int most, const char* help) {
  return Argument{app_->add_option(name, value, help)->check(CLI::Range(least, most))->capture_default_str()};
}

Argument Command::parsed(const char* name, const char* example, std::function<bool(const std::string&)> read,
                         const char* help) {
  const auto take = [name, example, read = std::move(read)](const std::string& text) {
    if (!read(text)) throw CLI::ValidationError{name, fmt::format("{} should be like {}", text, example)};
  };
  return Argument{app_->add_option_function<std::string>(name, take, help)}.named(example);
}

Argument Command::one_of(const char* name, const std::vector<std::string>& words,
                         const std::function<void(const std::string&)>& take, const std::string& help) {
  return Argument{app_->add_option_function<std::string>(name, take, help)->check(CLI::IsMember(words))}.named("WORD");
}

void Command::selector(Selector& selector) {
  texts("--pod", selector.pods, "Only these pods; takes ranges such as 'r[001-020]'").named("NAME");
  texts("--device", selector.devices, "Only these devices; takes ranges").named("NAME");
  texts("--platform", selector.platforms, "Only pods of this platform").named("NAME");
  texts("--label", selector.labels, "Only pods with this label").named("KEY=VALUE");
}

void Command::policy(std::string& file) {
  text("--policy", file, "Use this file in place of policy.yaml").named("FILE");
}

void Command::database(std::string& file) {
  text("--db", file, "Read this database, backup or kept rehearsal, in place of the site's").named("URL|FILE");
}

Argument Command::duration(const char* name, std::optional<Duration>& value, const char* help) {
  const auto read = [&value](const std::string& text) { return (value = parse_duration(text)) > Duration{}; };
  return parsed(name, "90m", read, help).named("TIME");
}

void Command::rollout(std::string& name, const char* help) {
  text("--rollout", name, help).named("NAME");
}

/// Digits only: CLI11 would wrap a negative number round.
void Command::seed(std::optional<std::uint64_t>& seed, const char* help) {
  const auto is_number = [](const std::string& text) {
    const bool fits = !text.empty() && text.size() < 20 && text.find_first_not_of("0123456789") == std::string::npos;
    return fits ? std::string{} : text + " is not a whole number of up to 19 digits";
  };
  const auto take = [&seed](const std::string& text) { seed = std::stoull(text); };
  app_->add_option_function<std::string>("--seed", take, help)->type_name("N")->check(is_number);
}

void Command::yes(bool& yes) {
  flag("-y,--yes", yes, "Do not ask for confirmation");
}

void Command::justification(Justification& why) {
  app_->add_option("--reason", why.reason, "Why, for the history");
  app_->add_option("--ticket", why.ticket, "A ticket, for the history")->type_name("ID");
}

std::optional<ExitCode> parse(const Program& program, int argc, const char* const* argv, Choice& choice) {
  const auto app = parser_of(program, choice);
  std::vector<const char*> words{argv, argv + argc};
  if (argc > 1 && std::string_view{argv[1]} == "help") {
    words.erase(words.begin() + 1);
    words.push_back("--help");
  }
  try {
    app->parse(argc, words.data());
  } catch (const CLI::Success& help) {
    app->exit(help);
    return ExitCode::done;
  } catch (const CLI::ParseError& mistake) {
    // The parser may not have come as far as that flag.
    const bool wants_json = std::count(argv, argv + argc, std::string_view{"--json"}) != 0;
    Console{wants_json}.error(describe_mistake(*app, mistake));
    return ExitCode::bad_input;
  }
  if (choice.run) return std::nullopt;
  fmt::print(stderr, "{}", app->help());
  return ExitCode::bad_input;
}

Outline outline_of(const Program& program) {
  Choice unused;
  Outline outline;
  add_outlines(*parser_of(program, unused), outline);
  return outline;
}

}  // namespace podwave::cli
