#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/shell/scope.hpp"
#include "adapters/emulator/to_number.hpp"
#include "plans/base/letters.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator::shell {
namespace {

constexpr int deepest_shell = 12;
constexpr Letters field_separators{" \t"};

/// One shell's state. A command in the background gets a copy.
class Interpreter {
 public:
  /// Takes everything of `call` but its descriptors, which each command gets for itself.
  Interpreter(Call& call, std::shared_ptr<const Script> script)
      : machine_(*call.machine), is_root_(call.is_root), depth_(call.depth), script_(std::move(script)) {
    if (call.arguments.empty()) call.arguments.emplace_back("sh");
    scope_.arguments = std::make_shared<const Arguments>(std::move(call.arguments));
    scope_.environment = std::move(call.environment);
    scope_.pid = machine_.running_pid();
  }

  Job run_all(const Descriptors& descriptors) { return run(script_->commands, descriptors); }

 private:
  Job run(const Command& command, const Descriptors& descriptors) {
    if (command.kind == Command::Kind::simple || !command.redirections.empty()) return run_with(command, descriptors);
    return run_compound(command, descriptors);
  }

  /// What the command redirects is closed, unless another holds it too.
  Job run_with(const Command& command, Descriptors descriptors) {
    if (!redirect(command, descriptors)) return ended_with(scope_.status = 2);
    if (command.kind == Command::Kind::simple) return run_simple(command, std::move(descriptors));
    return run_holding(command, std::move(descriptors));
  }

  Job run_holding(const Command& command, Descriptors descriptors) {
    co_return co_await run_compound(command, descriptors);
  }

  Job run_compound(const Command& command, const Descriptors& descriptors) {
    int status = 0;
    switch (command.kind) {
      case Command::Kind::simple:
        break;
      case Command::Kind::sequence:
        for (const Command& child : command.children) {
          status = co_await run(child, descriptors);
          if (is_exiting_) break;
        }
        break;
      case Command::Kind::both:
      case Command::Kind::either:
        status = co_await run(command.children[0], descriptors);
        if (!is_exiting_ && (status == 0) == (command.kind == Command::Kind::both)) {
          status = co_await run(command.children[1], descriptors);
        }
        break;
      case Command::Kind::negation:
        status = co_await run(command.children[0], descriptors);
        if (!is_exiting_) status = static_cast<int>(status == 0);
        break;
      case Command::Kind::background:
        start_in_background(command.children[0], descriptors);
        break;
      case Command::Kind::condition:
        status = co_await run_condition(command.children, descriptors);
        break;
      case Command::Kind::loop:
        status = co_await run_loop(command.children[0], command.children[1], descriptors);
        break;
      case Command::Kind::pipe:
        status = co_await run_pipe(command.children[0], command.children[1], descriptors);
        break;
      case Command::Kind::choice:
        if (const Command* branch = branch_of(command)) status = co_await run(*branch, descriptors);
        break;
      case Command::Kind::branch:
        status = co_await run(command.children[0], descriptors);
        break;
    }
    co_return scope_.status = status;
  }

  static Job run_copy(Interpreter copy, const Command& command, Descriptors descriptors) {
    co_return co_await copy.run_with(command, std::move(descriptors));
  }

  void start_in_background(const Command& command, Descriptors descriptors) {
    descriptors.streams[0] = nullptr;
    scope_.children.push_back(machine_.fork(run_copy(*this, command, std::move(descriptors))));
  }

  Job run_condition(std::span<const Command> parts, const Descriptors& descriptors) {
    std::size_t next = 0;
    for (; next + 1 < parts.size(); next += 2) {
      const int test = co_await run(parts[next], descriptors);
      if (is_exiting_) co_return test;
      if (test == 0) co_return co_await run(parts[next + 1], descriptors);
    }
    if (next < parts.size()) co_return co_await run(parts[next], descriptors);
    co_return 0;
  }

  /// The writer ends before the reader starts, as if a pipe held any amount.
  Job run_pipe(const Command& writer, const Command& reader, Descriptors descriptors) {
    const auto pipe = std::make_shared<File>();
    Descriptors writing = descriptors;
    writing.streams[1] = pipe;
    co_await run_copy(*this, writer, std::move(writing));
    Interpreter reading = *this;
    reading.pipe_ = descriptors.streams[0] = pipe;
    co_return co_await run_copy(std::move(reading), reader, std::move(descriptors));
  }

  [[nodiscard]] const Command* branch_of(const Command& choice) const {
    const std::string subject = scope_.expand_whole(choice.words[0]);
    const auto matches = [&](Word pattern) {
      if (pattern.size() == 1 && !pattern[0].is_parameter) return matches_pattern(pattern[0].text, subject);
      return matches_pattern(scope_.expand_whole(pattern), subject);
    };
    for (const Command& branch : choice.children) {
      if (std::ranges::any_of(branch.words, matches)) return &branch;
    }
    return nullptr;
  }

  Job run_loop(const Command& test, const Command& body, const Descriptors& descriptors) {
    for (int status = 0;;) {
      const Instant began = machine_.now();
      const int lines_before = lines_read_;
      const int tested = co_await run(test, descriptors);
      if (is_exiting_) co_return tested;
      if (tested != 0) co_return status;
      status = co_await run(body, descriptors);
      if (is_exiting_) co_return status;
      // A loop in which no time passes would stop the whole site's.
      if (machine_.now() == began && lines_read_ == lines_before) co_await machine_.sleep(Duration(1));
    }
  }

  Job run_simple(const Command& command, Descriptors descriptors) {
    Call call = call_of(command, std::move(descriptors));
    const int status = co_await start(command, call);
    co_return scope_.status = status;
  }

  [[nodiscard]] Call call_of(const Command& command, Descriptors descriptors) const {
    return {.machine = &machine_,
            .is_root = is_root_,
            .depth = depth_,
            .descriptors = std::move(descriptors),
            .arguments = scope_.expand(command.words, machine_.software())};
  }

  Job start(const Command& command, Call& call) {
    if (call.arguments.empty()) {
      for (const Assignment& assignment : command.assignments) assign(assignment);
      return ended_with(0);
    }
    call.program = call.take();
    const std::string_view program = call.program;
    if (program == "exit") return ended_with(exit(call));
    if (program == "read") return ended_with(read(call));
    if (program == "trap") return ended_with(trap(call));
    if (program == "wait") return wait(call);
    call.environment = scope_.environment;
    for (const auto& [name, value] : command.assignments)
      call.environment[std::string(name)] = scope_.expand_whole(value);
    return run_program(call);
  }

  void assign(const Assignment& assignment) {
    std::string text = scope_.expand_whole(assignment.value);
    const auto exported = scope_.environment.find(assignment.name);
    if (exported == scope_.environment.end()) return scope_.set_local(assignment.name, text);
    exported->second = std::move(text);
  }

  int exit(const Call& call) {
    is_exiting_ = true;
    if (call.arguments.empty()) return scope_.status;
    const auto status = to_number<unsigned>(call.arguments[0]);
    return status ? static_cast<int>(*status % 256) : call.fail(2, "sh: exit: Illegal number: " + call.arguments[0]);
  }

  /// The next line of a pipe, and always the first of a file.
  int read(Call& call) {
    if (call.take() != "-r" || call.arguments.empty()) return call.reject(2, join(call.arguments, " "));
    const auto& input = call.descriptors.streams[0];
    const std::string_view text = input ? input->text() : "";
    const std::size_t end = text.find('\n');
    std::string_view line = trim(text.substr(0, end));
    while (!call.arguments.empty()) {
      const std::string_view field =
          call.arguments.size() == 1 ? line : line.substr(0, field_separators.span_before(line));
      scope_.set_local(call.take(), field);
      line = trim(line.substr(field.size()));
    }
    if (input == pipe_ && !text.empty()) {
      input->content->erase(0, end == std::string_view::npos ? end : end + 1);
      ++lines_read_;
    }
    return end == std::string_view::npos ? 1 : 0;
  }

  /// Only for signals, and it never runs: a signal ends an emulated process on the spot.
  static int trap(Call& call) {
    if (call.arguments.size() < 2 || !parse(call.take())) return call.reject(2, join(call.arguments, " "));
    for (const std::string& signal : call.arguments) {
      if (signal != "TERM" && signal != "INT" && signal != "HUP") return call.reject(2, signal);
    }
    return 0;
  }

  /// For one process.
  Job wait(const Call& call) {
    const auto pid = call.arguments.size() == 1 ? to_number<int>(call.arguments[0]) : std::nullopt;
    if (!pid) co_return call.reject(2, join(call.arguments, " "));
    const auto child = std::ranges::find(scope_.children, *pid, &Machine::Child::pid);
    if (child == scope_.children.end()) co_return 127;
    const std::function<bool()> has_ended = [&child] { return child->status->has_value(); };
    while (!has_ended()) co_await machine_.wait(has_ended, std::nullopt);
    co_return **child->status;
  }

  bool redirect(const Command& command, Descriptors& descriptors) const {
    for (const Redirection& redirection : command.redirections) {
      const std::string target = scope_.expand_whole(redirection.target);
      const Opened file = open(redirection.kind, target, descriptors);
      if (!file) {
        const char* verb = redirection.kind == Redirection::Kind::read ? "open" : "create";
        const auto& errors = descriptors.streams[2];
        if (errors) errors->append(fmt::format("sh: cannot {} {}: {}\n", verb, target, file.error()));
        return false;
      }
      descriptors.streams.at(redirection.descriptor) = *file;
    }
    return true;
  }

  [[nodiscard]] Opened open(Redirection::Kind kind, const std::string& target, const Descriptors& descriptors) const {
    if (kind == Redirection::Kind::duplicate) {
      const auto number = to_number<std::size_t>(target);
      if (!number || *number >= descriptors.streams.size()) return FileError("Bad file descriptor");
      return descriptors.streams.at(*number);
    }
    if (target == "/dev/null") return std::shared_ptr<File>();
    if (kind == Redirection::Kind::read) return machine_.read(target, is_root_);
    return machine_.files().open_for_writing(absolute_path(target), is_root_, kind == Redirection::Kind::append);
  }

  Machine& machine_;
  bool is_root_;
  int depth_;
  /// Keeps the commands alive for the copies.
  std::shared_ptr<const Script> script_;
  Scope scope_;
  bool is_exiting_ = false;
  /// The one that this shell is the reader of, and how much it has taken from there.
  std::shared_ptr<File> pipe_;
  int lines_read_ = 0;
};

}  // namespace

Job run_script(Call call, std::string script) {
  if (++call.depth > deepest_shell) co_return call.fail(2, "sh: Cannot fork");
  auto parsed = parse(std::move(script));
  if (!parsed) co_return call.fail(2, "sh: Syntax error: " + parsed.error());
  Interpreter interpreter(call, std::move(*parsed));
  co_return co_await interpreter.run_all(call.descriptors);
}

}  // namespace podwave::emulator::shell
