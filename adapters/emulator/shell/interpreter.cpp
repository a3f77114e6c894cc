#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/shell/machine.hpp"
#include "adapters/emulator/shell/syntax.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator::shell {
namespace {

constexpr int deepest_shell = 12;

/// One shell's state. A command in the background gets a copy.
class Interpreter {
 public:
  /// Takes everything of `call` but its descriptors, which each command gets for itself.
  Interpreter(Call call, std::shared_ptr<const Command> script)
      : call_(std::move(call)), script_(std::move(script)), pid_(call_.machine->running_pid()) {
    if (call_.arguments.empty()) call_.arguments.emplace_back("sh");
  }

  Job run(const Command& command, Descriptors descriptors) {
    const std::vector<std::string> fields = expand(command.words);
    if (!redirect(command, descriptors)) co_return status_ = 2;
    int status = 0;
    switch (command.kind) {
      case Command::Kind::simple:
        status = co_await run_simple(command, fields, std::move(descriptors));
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
        descriptors.streams[0] = nullptr;
        children_.push_back(call_.machine->fork(run_copy(*this, command.children[0], std::move(descriptors))));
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
    co_return status_ = status;
  }

 private:
  static Job run_copy(Interpreter copy, const Command& command, Descriptors descriptors) {
    co_return co_await copy.run(command, std::move(descriptors));
  }

  Job run_condition(const std::vector<Command>& parts, const Descriptors& descriptors) {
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
    const std::string subject = expand_whole(choice.words[0]);
    const auto matches = [&](const Word& pattern) { return matches_pattern(expand_whole(pattern), subject); };
    for (const Command& branch : choice.children) {
      if (std::ranges::any_of(branch.words, matches)) return &branch;
    }
    return nullptr;
  }

  Job run_loop(const Command& test, const Command& body, const Descriptors& descriptors) {
    for (int status = 0;;) {
      const Instant began = call_.machine->now();
      const int lines_before = lines_read_;
      const int tested = co_await run(test, descriptors);
      if (is_exiting_) co_return tested;
      if (tested != 0) co_return status;
      status = co_await run(body, descriptors);
      if (is_exiting_) co_return status;
      // A loop in which no time passes would stop the whole site's.
      if (call_.machine->now() == began && lines_read_ == lines_before) co_await call_.machine->sleep(Duration(1));
    }
  }

  Job run_simple(const Command& command, std::vector<std::string> fields, Descriptors descriptors) {
    if (fields.empty()) {
      for (const auto& [name, value] : command.assignments) {
        std::string text = expand_whole(value);
        (call_.environment.contains(name) ? call_.environment : locals_)[name] = std::move(text);
      }
      co_return 0;
    }
    Call call{call_.machine, call_.is_root, call_.depth, call_.environment, std::move(descriptors)};
    call.arguments = std::move(fields);
    call.program = call.take();
    if (call.program == "exit") co_return exit(call);
    if (call.program == "read") co_return read(call);
    if (call.program == "trap") co_return trap(call);
    if (call.program == "wait") co_return co_await wait(call);
    for (const auto& [name, value] : command.assignments) call.environment[name] = expand_whole(value);
    co_return co_await run_program(call);
  }

  int exit(const Call& call) {
    is_exiting_ = true;
    if (call.arguments.empty()) return status_;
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
      const std::string_view field = call.arguments.size() == 1 ? line : line.substr(0, line.find_first_of(" \t"));
      locals_[call.take()] = field;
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
    const auto child = std::ranges::find(children_, *pid, &Machine::Child::pid);
    if (child == children_.end()) co_return 127;
    const std::function<bool()> has_ended = [&child] { return child->status->has_value(); };
    while (!has_ended()) co_await call_.machine->wait(has_ended, std::nullopt);
    co_return **child->status;
  }

  bool redirect(const Command& command, Descriptors& descriptors) const {
    for (const Redirection& redirection : command.redirections) {
      const std::string target = expand_whole(redirection.target);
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
    if (kind == Redirection::Kind::read) return call_.machine->read(target, call_.is_root);
    return call_.machine->files().open_for_writing(absolute_path(target), call_.is_root,
                                                   kind == Redirection::Kind::append);
  }

  [[nodiscard]] std::string value_of(const Piece& piece) const {
    const std::string& name = piece.text;
    if (!piece.is_parameter) return name;
    if (name == "?") return std::to_string(status_);
    if (name == "$") return std::to_string(pid_);
    if (name == "!") return children_.empty() ? "" : std::to_string(children_.back().pid);
    if (name == "#") return std::to_string(call_.arguments.size() - 1);
    if (name == "@") return join(std::span(call_.arguments).subspan(1), " ");
    if (const auto position = to_number<std::size_t>(name)) {
      return *position < call_.arguments.size() ? call_.arguments[*position] : "";
    }
    const Variables& variables = locals_.contains(name) ? locals_ : call_.environment;
    const auto found = variables.find(name);
    return found == variables.end() ? "" : found->second;
  }

  [[nodiscard]] std::string expand_whole(const Word& word) const {
    std::string text;
    for (const Piece& piece : word) text += value_of(piece);
    return text;
  }

  [[nodiscard]] std::vector<std::string> expand(const std::vector<Word>& words) const {
    std::vector<std::string> fields;
    bool is_in_field = false;
    const auto add = [&](std::string_view text) {
      if (!std::exchange(is_in_field, true)) fields.emplace_back();
      fields.back() += text;
    };
    const auto add_split = [&](std::string_view text) {
      for (const char& letter : text) {
        if (letter == ' ' || letter == '\t' || letter == '\n') {
          is_in_field = false;
        } else {
          add(std::string_view(&letter, 1));
        }
      }
    };
    for (const Word& word : words) {
      is_in_field = false;
      for (const Piece& piece : word) {
        if (piece.is_parameter && !piece.is_quoted) {
          add_split(value_of(piece));
        } else if (piece.is_parameter && piece.text == "@") {
          for (std::size_t position = 1; position < call_.arguments.size(); ++position) {
            is_in_field = is_in_field && position == 1;
            add(call_.arguments[position]);
          }
        } else {
          add(value_of(piece));
        }
      }
      if (is_pattern(word)) expand_last_pattern(fields);
    }
    return fields;
  }

  static bool is_pattern(const Word& word) {
    return word.size() == 1 && !word[0].is_quoted && !word[0].is_parameter &&
           word[0].text.find('*') != std::string::npos;
  }

  /// One that matches nothing stays as it is.
  void expand_last_pattern(std::vector<std::string>& fields) const {
    const std::string pattern = std::move(fields.back());
    fields.pop_back();
    const std::size_t before = fields.size();
    for (const std::string_view path : call_.machine->software().kernel_paths()) {
      const bool is_as_deep = std::ranges::count(path, '/') == std::ranges::count(pattern, '/');
      if (is_as_deep && matches_pattern(pattern, path)) fields.emplace_back(path);
    }
    if (fields.size() == before) fields.push_back(pattern);
  }

  Call call_;
  /// Keeps the commands alive for the copies.
  std::shared_ptr<const Command> script_;
  Variables locals_;
  int pid_;
  int status_ = 0;
  std::vector<Machine::Child> children_;
  bool is_exiting_ = false;
  /// The one that this shell is the reader of, and how much it has taken from there.
  std::shared_ptr<File> pipe_;
  int lines_read_ = 0;
};

}  // namespace

Job run_script(Call call, std::string script) {
  if (++call.depth > deepest_shell) co_return call.fail(2, "sh: Cannot fork");
  auto parsed = parse(script);
  if (!parsed) co_return call.fail(2, "sh: Syntax error: " + parsed.error());
  const auto commands = std::make_shared<const Command>(std::move(*parsed));
  Descriptors descriptors = std::move(call.descriptors);
  Interpreter interpreter(std::move(call), commands);
  co_return co_await interpreter.run(*commands, std::move(descriptors));
}

}  // namespace podwave::emulator::shell
