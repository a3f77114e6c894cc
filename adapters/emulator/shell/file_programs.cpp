// The programs that only touch files and text.
#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "adapters/emulator/shell/machine.hpp"
#include "adapters/emulator/to_number.hpp"
#include "plans/base/digest.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator::shell {
namespace {

int complain(const Call& call, std::string_view path, FileError error) {
  return call.fail(1, fmt::format("{}: {}: {}", call.program, path, error));
}

Opened read_plain_file(const Call& call, std::string_view path) {
  Opened file = call.machine->read(path, call.is_root);
  if (file && (*file)->is_folder) return FileError("Is a directory");
  return file;
}

int echo(Call& call) {
  const bool ends_line = call.arguments.empty() || call.arguments[0] != "-n";
  if (!ends_line) call.take();
  std::string line = join(call.arguments, " ");
  if (ends_line) line += '\n';
  call.print(line);
  return 0;
}

/// Prints what `cut` leaves of each file that the arguments name, or of the input.
int print_files(Call& call, const std::function<std::string_view(std::string_view)>& cut) {
  const auto& input = call.descriptors.streams[0];
  if (call.arguments.empty() && input) call.print(cut(input->text()));
  int status = 0;
  for (const std::string& path : call.arguments) {
    const Opened file = read_plain_file(call, path);
    if (!file) {
      status = complain(call, path, file.error());
    } else {
      call.print(cut((*file)->text()));
    }
  }
  return status;
}

int cat(Call& call) {
  if (const auto option = call.take_option()) return call.reject(1, *option);
  return print_files(call, [](std::string_view text) { return text; });
}

/// Only `-H .`, which prints each line that is not empty after its file's name.
int grep(Call& call) {
  if (call.take() != "-H" || call.take() != "." || call.arguments.empty())
    return call.reject(2, join(call.arguments, " "));
  int status = 1;
  for (const std::string& path : call.arguments) {
    const Opened file = read_plain_file(call, path);
    if (!file) {
      status = call.fail(2, fmt::format("grep: {}: {}", path, file.error()));
      continue;
    }
    const std::string text((*file)->text());
    for (const std::string_view line : split(text, '\n')) {
      if (line.empty()) continue;
      call.print(fmt::format("{}:{}\n", path, line));
      if (status == 1) status = 0;
    }
  }
  return status;
}

int tail(Call& call) {
  const auto bytes = call.take_value("-c");
  const std::string amount = bytes ? *bytes : call.take_value("-n").value_or("10");
  const auto count = to_number<std::size_t>(amount);
  if (!count) return call.reject(1, amount);
  if (const auto option = call.take_option()) return call.reject(1, *option);
  if (call.arguments.size() > 1) return call.reject(1, call.arguments[1]);
  return print_files(call, [&](std::string_view text) {
    if (bytes) return text.substr(text.size() - std::min(*count, text.size()));
    std::size_t start = text.size();
    for (std::size_t left = *count; left > 0 && start > 0; --left) {
      start = start < 2 ? 0 : text.rfind('\n', start - 2) + 1;
    }
    return text.substr(start);
  });
}

/// Empty if the expression is malformed.
std::optional<bool> holds(const Call& call, std::span<const std::string> terms) {
  if (terms.size() < 2) return !terms.empty() && !terms[0].empty();
  if (terms.size() == 3 && (terms[1] == "=" || terms[1] == "!=")) return (terms[0] == terms[2]) == (terms[1] == "=");
  if (terms.size() == 3 && (terms[1] == "-eq" || terms[1] == "-ne")) {
    const auto left = to_number(terms[0]);
    const auto right = to_number(terms[2]);
    if (!left || !right) return {};
    return (left == right) == (terms[1] == "-eq");
  }
  const std::string& test = terms[0];
  if (test == "!") {
    const auto inner = holds(call, terms.subspan(1));
    return inner ? std::optional(!*inner) : inner;
  }
  if (terms.size() != 2) return {};
  if (test == "-z" || test == "-n") return terms[1].empty() == (test == "-z");
  const Opened file = call.machine->read(terms[1], call.is_root);
  if (test == "-e") return static_cast<bool>(file);
  if (test == "-f" || test == "-d") return file && (*file)->is_folder == (test == "-d");
  if (test == "-s") return file && ((*file)->is_folder || !(*file)->text().empty());
  return {};
}

int test(Call& call) {
  if (call.program == "[") {
    if (call.arguments.empty() || call.arguments.back() != "]") return call.fail(2, "[: missing ]");
    call.arguments.pop_back();
  }
  const auto verdict = holds(call, call.arguments);
  if (!verdict) return call.reject(2, join(call.arguments, " "));
  return *verdict ? 0 : 1;
}

int mkdir(Call& call) {
  const bool with_parents = call.take_flag("-p");
  const std::string octal = call.take_value("-m").value_or("755");
  std::uint16_t mode = 0;
  if (std::from_chars(octal.data(), octal.data() + octal.size(), mode, 8).ec != std::errc()) {
    return call.reject(1, octal);
  }
  if (const auto option = call.take_option()) return call.reject(1, *option);
  if (call.arguments.empty()) return call.fail(1, "mkdir: missing operand");
  Files& files = call.machine->files();
  int status = 0;
  for (const std::string& argument : call.arguments) {
    const std::string path = absolute_path(argument);
    for (std::size_t end = path.find('/', 1); with_parents && end != std::string::npos; end = path.find('/', end + 1)) {
      files.make_folder(path.substr(0, end), call.is_root, 0755);
    }
    const Opened there = files.find(path, call.is_root);
    if (with_parents && there && (*there)->is_folder) continue;
    if (const auto error = files.make_folder(path, call.is_root, mode)) status = complain(call, argument, *error);
  }
  return status;
}

int mv(Call& call) {
  call.take_flag("-f");
  if (const auto option = call.take_option()) return call.reject(1, *option);
  if (call.arguments.size() != 2) return call.reject(1, join(call.arguments, " "));
  Files& files = call.machine->files();
  const std::string from = absolute_path(call.arguments[0]);
  std::string to = absolute_path(call.arguments[1]);
  if (const Opened there = files.find(to, call.is_root); there && (*there)->is_folder) {
    to = absolute_path(to + from.substr(from.rfind('/')));
  }
  const auto error = files.move(from, to, call.is_root);
  return error ? complain(call, call.arguments[0], *error) : 0;
}

int rm(Call& call) {
  std::string letters;
  while (const auto option = call.take_option()) {
    if (option->find_first_not_of("rf", 1) != std::string::npos) return call.reject(1, *option);
    letters += *option;
  }
  const auto has = [&](char letter) { return letters.find(letter) != std::string::npos; };
  Files& files = call.machine->files();
  int status = 0;
  for (const std::string& argument : call.arguments) {
    const std::string path = absolute_path(argument);
    const Opened file = call.machine->read(argument, call.is_root);
    if (!file) {
      if (!has('f') || file.error() == "Permission denied") status = complain(call, argument, file.error());
    } else if ((*file)->is_folder && !has('r')) {
      status = complain(call, argument, "Is a directory");
    } else if (const auto error = files.remove(path, call.is_root)) {
      status = complain(call, argument, *error);
    }
  }
  return status;
}

int uname(Call& call) {
  if (const std::string option = call.take(); option != "-r") return call.reject(1, option);
  call.print(fmt::format("{}\n", kernel_release));
  return 0;
}

/// Only `-Pk`. A host has one file system.
int df(Call& call) {
  constexpr std::uint64_t disk_blocks = std::uint64_t{32} << 20;
  constexpr std::uint64_t system_blocks = std::uint64_t{8} << 20;
  if (const std::string option = call.take(); option != "-Pk") return call.reject(1, option);
  if (const auto option = call.take_option()) return call.reject(1, *option);
  if (call.arguments.empty()) call.arguments.emplace_back("/");
  const std::uint64_t used = std::min(system_blocks + call.machine->files().bytes_used() / 1024, disk_blocks);
  call.print("Filesystem     1024-blocks     Used Available Capacity Mounted on\n");
  int status = 0;
  for (const std::string& path : call.arguments) {
    if (const Opened file = call.machine->read(path, call.is_root); !file) {
      status = complain(call, path, file.error());
    } else {
      call.print(fmt::format("/dev/nvme0n1p2 {:11} {:8} {:9} {:7}% /\n", disk_blocks, used, disk_blocks - used,
                             (100 * used + disk_blocks - 1) / disk_blocks));
    }
  }
  return status;
}

std::string digest_of(const File& file, TextPool& texts) {
  if (file.bytes_left_out > 0 && file.digest) return file.digest();
  return file.is_pooled && file.content ? texts.digest_of(file.content) : sha256(file.text());
}

int sha256sum(Call& call) {
  if (const auto option = call.take_option()) return call.reject(1, *option);
  int status = 0;
  for (const std::string& path : call.arguments) {
    const Opened file = read_plain_file(call, path);
    if (!file) {
      status = complain(call, path, file.error());
      continue;
    }
    call.print(fmt::format("{}  {}\n", digest_of(**file, call.machine->texts()), path));
  }
  return status;
}

/// Any owner but root is the host's one user.
int chown(Call& call) {
  if (const auto option = call.take_option()) return call.reject(1, *option);
  if (call.arguments.size() != 2) return call.reject(1, join(call.arguments, " "));
  const std::string& path = call.arguments[1];
  const Opened file = call.machine->files().find(absolute_path(path), call.is_root);
  if (!file) return complain(call, path, file.error());
  const bool to_root = call.arguments[0] == "root";
  // The folders that a host comes with are shared by all hosts, and stay root's.
  const std::vector<std::string> made = call.machine->files().names_in(absolute_path(path + "/.."));
  const bool is_own = std::ranges::count(made, split(absolute_path(path), '/').back()) > 0;
  if (!is_own || (!call.is_root && (to_root || (*file)->is_roots)))
    return complain(call, path, "Operation not permitted");
  (*file)->is_roots = to_root;
  return 0;
}

int succeed(Call& /*call*/) {
  return 0;
}

}  // namespace

FileProgram file_program(std::string_view name) {
  static const std::unordered_map<std::string_view, FileProgram> programs{
      {"echo", echo},   {"sha256sum", sha256sum},
      {"chown", chown}, {"cat", cat},
      {"grep", grep},   {"tail", tail},
      {"test", test},   {"[", test},
      {"mkdir", mkdir}, {"mv", mv},
      {"rm", rm},       {"uname", uname},
      {"df", df},       {"true", succeed},
      {":", succeed},   {"false", [](Call& /*call*/) { return 1; }}};
  const auto found = programs.find(name);
  return found == programs.end() ? nullptr : found->second;
}

}  // namespace podwave::emulator::shell
