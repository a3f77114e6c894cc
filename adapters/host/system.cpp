#include "adapters/host/system.hpp"

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/host/quoting.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::host {
namespace {

/// Begins a part of the answer. A file need not end its last line, so the mark need not begin one.
constexpr std::string_view mark = "@podwave:";

std::string part(std::string_view name, std::string_view command) {
  return fmt::format("echo {}{}; {}\n", mark, name, command);
}

/// The command is a part, and so is the status that it left.
std::string judged_part(std::string_view name, std::string_view command) {
  return part(name, fmt::format("{}; status=$?", command)) + part(fmt::format("{}-status", name), "echo $status");
}

std::string ask_manager(const PackageManager& manager, const Question& question) {
  std::string script = judged_part(manager.name(), manager.list_command(question.packages));
  if (question.about_next_boot) script += part("holds", manager.holds_command());
  if (question.trial != nullptr) script += judged_part("trial", manager.trial_command(*question.trial));
  return script;
}

std::string script_for(const Question& question) {
  std::string script = part("os", "cat /etc/os-release") + part("kernel", "uname -r");
  for (const std::string& module : question.modules) {
    script += part("module-" + module, "cat " + quote(fmt::format("/sys/module/{}/version", module)));
    if (!question.about_module_files) continue;
    const std::string ask = fmt::format("modinfo -F version {} 2>/dev/null", quote(module));
    // Only root has it on the path everywhere.
    script += part("file-" + module, fmt::format("{0} || /sbin/{0}", ask));
  }
  if (!question.repository.empty()) {
    script += part("repository", "grep -H . " + command_line(repository_files(question.repository)));
  }
  if (!question.packages.empty()) {
    script += fmt::format("if [ -f /etc/debian_version ]; then\n{}elif command -v dnf >/dev/null; then\n{}fi\n",
                          ask_manager(apt(), question), ask_manager(dnf(), question));
  }
  if (question.about_next_boot) {
    script += part("grubby", "grubby --default-kernel") + part("grub", "cat /boot/grub/grub.cfg") +
              part("grubenv", "cat /boot/grub/grubenv") + part("boot", "ls /boot") + part("dkms", "dkms status");
  }
  return fmt::format("{}echo {}end", script, mark);
}

class Parts {
 public:
  explicit Parts(std::string_view answer) {
    for (std::size_t at = answer.find(mark); at != std::string_view::npos;) {
      const std::size_t start = at + mark.size();
      at = answer.find(mark, start);
      const std::string_view text = answer.substr(start, at - start);
      const std::string_view name = text.substr(0, text.find('\n'));
      parts_.emplace(name, trim(text.substr(name.size())));
    }
  }

  [[nodiscard]] bool has(std::string_view name) const { return parts_.contains(name); }
  std::string_view operator[](std::string_view name) const { return has(name) ? parts_.at(name) : ""; }
  [[nodiscard]] io::CommandOutput output(std::string_view name) const {
    const long status = parse_integer((*this)[fmt::format("{}-status", name)]).value_or(255);
    return {.status = static_cast<int>(status), .out = std::string{(*this)[name]}};
  }

 private:
  std::map<std::string_view, std::string_view> parts_;
};

std::string os_named_in(std::string_view os_release) {
  std::map<std::string_view, std::string> values;
  for (const std::string_view line : split(os_release, '\n')) {
    const std::size_t sign = line.find('=');
    if (sign == std::string_view::npos) continue;
    std::string& value = values[line.substr(0, sign)] = trim(line.substr(sign + 1));
    std::erase_if(value, [](char letter) { return letter == '"' || letter == '\''; });
  }
  const std::string& version = values["VERSION_ID"];
  return printable(version.empty() ? values["ID"] : fmt::format("{}-{}", values["ID"], version), 100);
}

/// "nvidia/580.126.20, 6.8.0-1025-nvidia, aarch64: installed". DKMS 2 has a comma for the slash.
std::vector<Build> builds_in(std::string_view status) {
  std::vector<Build> builds;
  for (const std::string_view line : split(status, '\n')) {
    const std::size_t colon = line.find(": ");
    const std::string subject = replaced(std::string{line.substr(0, colon)}, "/", ",");
    const std::vector<std::string_view> cells = split(subject, ',');
    if (colon == std::string_view::npos || cells.size() < 2) continue;
    const std::string_view state = line.substr(colon + 2);
    // It also says "installed" of a module whose file is missing, or is not the one that it built.
    const bool is_doubted = contains(state, "WARNING") || contains(state, "Differences") || contains(state, "missing");
    builds.push_back({std::string{cells[0]}, std::string{trim(cells[1])},
                      std::string{cells.size() > 2 ? trim(cells[2]) : ""},
                      state.starts_with("installed") && !is_doubted});
  }
  return builds;
}

}  // namespace

io::Task<System> read_system(Shell& shell, const Question& question) {
  const std::string command = "env LC_ALL=C sh -c " + quote(script_for(question));
  const std::string as_needed = question.about_next_boot ? shell.as_root(command) : command;
  const io::CommandOutput answer = co_await shell.run(as_needed);
  const Parts parts{answer.out};
  if (!parts.has("end") || parts["kernel"].empty()) {
    fail(fmt::format("cannot read what the host has installed ({})", describe(answer)));
  }

  System system{.os = os_named_in(parts["os"]), .kernel = printable(parts["kernel"], 200)};
  for (const std::string& module : question.modules) {
    const std::string_view version = parts["module-" + module];
    if (!version.empty()) system.loaded.emplace(module, printable(version, 200));
    const std::string_view file = parts["file-" + module];
    if (!file.empty()) system.on_disk.emplace(module, printable(file, 200));
  }
  system.repository = find_repository(question.repository, parts["repository"]);
  for (const PackageManager* manager : {&apt(), &dnf()}) {
    if (!parts.has(manager->name())) continue;
    io::CommandOutput listing = parts.output(manager->name());
    std::optional<Holdings> holdings = manager->parse_holdings(listing, parts["holds"]);
    listing.err = answer.err;
    if (!holdings) fail(fmt::format("cannot list the host's packages ({})", describe(listing)));
    system.manager = manager;
    system.packages = std::move(*holdings);
  }
  if (question.about_next_boot) {
    system.boot = BootMenu{{parts["grubby"], parts["grub"], parts["grubenv"], parts["boot"], system.kernel}};
    system.builds = builds_in(parts["dkms"]);
  }
  system.trial = parts.output("trial");
  co_return system;
}

}  // namespace podwave::adapters::host
