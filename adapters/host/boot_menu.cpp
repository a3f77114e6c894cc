#include "adapters/host/boot_menu.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/host/quoting.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::host {
namespace {

constexpr std::string_view defaults_folder = "/etc/default/grub.d";

/// Of "/boot/vmlinuz-6.8.0-1025-nvidia"; empty for any other file.
std::string kernel_of_file(std::string_view path) {
  constexpr std::string_view prefix = "vmlinuz-";
  const std::string_view name = last_segment(trim(path));
  if (!name.starts_with(prefix) || !is_made_of(name, "-_.+~")) return "";
  return std::string{name.substr(prefix.size())};
}

/// A line of GRUB's language, without its quotes.
std::vector<std::string> grub_words(std::string_view line) {
  std::vector<std::string> words(1);
  char open_quote = 0;
  for (const char letter : line) {
    if (open_quote != 0 && letter == open_quote) {
      open_quote = 0;
    } else if (open_quote == 0 && (letter == '\'' || letter == '"')) {
      open_quote = letter;
    } else if (open_quote != 0 || (letter != ' ' && letter != '\t')) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

std::string id_among(const std::vector<std::string>& words) {
  for (std::size_t at = 2; at < words.size(); ++at) {
    if (words[at].starts_with("--id=")) return words[at].substr(words[at].find('=') + 1);
    if (words[at - 1] == "--id" || words[at - 1] == "$menuentry_id_option") return words[at];
  }
  return "";
}

std::string_view variable(std::string_view environment, std::string_view name) {
  for (const std::string_view line : split(environment, '\n')) {
    if (line.starts_with(name) && line.substr(name.size()).starts_with('=')) return line.substr(name.size() + 1);
  }
  return "";
}

std::string configured_default(std::string_view configuration, std::string_view environment) {
  constexpr std::string_view assignment = "set default=";
  std::string chosen = "0";
  for (const std::string_view line : split(configuration, '\n')) {
    if (!trim(line).starts_with(assignment) || contains(line, "next_entry")) continue;
    chosen = grub_words(trim(line).substr(assignment.size())).front();
  }
  return contains(chosen, "saved_entry") ? std::string{variable(environment, "saved_entry")} : chosen;
}

std::string newest_kernel(std::string_view files) {
  std::string newest;
  for (const std::string_view file : words_of(files)) {
    std::string kernel = kernel_of_file(file);
    if (is_older_kernel(newest, kernel) && !contains(kernel, "rescue")) newest = std::move(kernel);
  }
  return newest;
}

}  // namespace

BootMenu::BootMenu(const Sources& sources) : next_kernel_(kernel_of_file(sources.grubby)) {
  has_grubby_ = !next_kernel_.empty();
  if (has_grubby_) return;
  read_entries(sources.configuration);
  if (entries_.empty()) {
    next_kernel_ = newest_kernel(sources.files);
    if (next_kernel_.empty()) next_kernel_ = sources.running;
    return;
  }
  const std::string detour{variable(sources.environment, "next_entry")};
  has_detour_ = !detour.empty();
  next_kernel_ = entry_at(has_detour_ ? detour : configured_default(sources.configuration, sources.environment)).kernel;
}

void BootMenu::read_entries(std::string_view configuration) {
  enum class Block { submenu, entry, other };
  std::vector<Block> open;
  std::vector<Item> path;
  std::vector<int> counts(1);
  for (const std::string_view line : split(configuration, '\n')) {
    const std::vector<std::string> words = grub_words(trim(line));
    const std::string& first = words.front();
    if (first.starts_with('#')) continue;
    if (words.size() > 2 && (first == "menuentry" || first == "submenu") && words.back() == "{") {
      path.push_back({counts.back()++, words[1], id_among(words)});
      counts.push_back(0);
      open.push_back(first == "submenu" ? Block::submenu : Block::entry);
      if (open.back() == Block::entry) entries_.push_back({.path = path});
    } else if (words.back() == "{") {
      open.push_back(Block::other);
    } else if (first == "}" && !open.empty()) {
      if (open.back() != Block::other) {
        path.pop_back();
        counts.pop_back();
      }
      open.pop_back();
    } else if (first.starts_with("linux") && words.size() > 1 && !open.empty() && open.back() == Block::entry) {
      entries_.back().kernel = kernel_of_file(words[1]);
    }
  }
}

const BootMenu::Entry& BootMenu::entry_at(std::string_view path) const {
  const auto names = [](std::string_view name, const Item& item) {
    return !name.empty() && (name == item.id || name == item.title || parse_integer(name) == item.position);
  };
  // In a menu that has no item of the name, GRUB takes the first.
  const Entry* best = &entries_.front();
  std::ptrdiff_t best_depth = 0;
  const std::vector<std::string_view> steps = split(path, '>');
  for (const Entry& entry : entries_) {
    const std::ptrdiff_t depth = std::ranges::mismatch(steps, entry.path, names).in1 - steps.begin();
    if (depth <= best_depth) continue;
    best = &entry;
    best_depth = depth;
  }
  return *best;
}

std::optional<std::string> BootMenu::command_to_choose(std::string_view kernel) const {
  if (has_grubby_) return "grubby --set-default " + quote(fmt::format("/boot/vmlinuz-{}", kernel));
  // A kernel's id is that of any other with the version changed, so it can be told before the kernel is there.
  const auto model = std::ranges::find_if(entries_, [](const Entry& entry) {
    return !entry.kernel.empty() && contains(entry.path.back().id, entry.kernel + "-advanced");
  });
  if (model == entries_.end()) return std::nullopt;
  std::vector<std::string> ids;
  ids.reserve(model->path.size());
  for (const Item& item : model->path) ids.push_back(replaced(item.id, model->kernel, kernel));
  return fmt::format("mkdir -p {0} && echo {1} >{0}/zz-podwave.cfg && update-grub{2}", defaults_folder,
                     quote("GRUB_DEFAULT=" + quote(join(ids, ">"))),
                     has_detour_ ? " && grub-editenv /boot/grub/grubenv unset next_entry" : "");
}

bool is_older_kernel(const std::string& left, const std::string& right) {
  return strverscmp(left.c_str(), right.c_str()) < 0;
}

}  // namespace podwave::adapters::host
