#include <set>

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/text.hpp"
#include "plans/import/hostlist.hpp"
#include "plans/import/topology.hpp"
#include "plans/loader/source.hpp"
#include "plans/spelling.hpp"

namespace podwave::importing {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view blanks = " \t";

/// A line with those that continue it, and without comments.
struct Statement {
  int line = 0;
  std::string text;
};

/// Appends a line of the file, and returns whether the next one continues it. A backslash makes any character plain.
bool take_line(std::string_view line, std::string& text) {
  for (std::size_t at = 0; at < line.size() && line[at] != '#'; ++at) {
    if (line[at] == '\\') {
      const auto next = line.find_first_not_of(blanks, ++at);
      if (next == std::string_view::npos || (next > at && line[next] == '#')) return true;
    }
    text += line[at];
  }
  return false;
}

std::vector<Statement> statements_of(const fs::path& file) {
  Problems problems;
  loader::Source source{file, problems};
  const auto text = source.read_text();
  throw_if_errors(problems);
  std::vector<Statement> statements;
  int number = 0;
  bool continues = false;
  for (const std::string_view line : split(text.value(), '\n')) {
    ++number;
    if (!continues) statements.push_back({.line = number});
    continues = take_line(line, statements.back().text);
  }
  return statements;
}

struct Setting {
  std::string key;
  std::string value;
};

std::vector<Setting> settings_of(std::string_view text) {
  std::vector<Setting> settings;
  for (text = trim(text); !text.empty(); text = trim(text)) {
    const auto equals = text.find('=');
    const std::string_view key = trim(text.substr(0, equals));
    if (equals == std::string_view::npos || key.empty() || key.find_first_of(blanks) != std::string_view::npos) {
      throw InputError{fmt::format("`{}` is not KEY=VALUE; a hostlist has no blanks", printable(text, 60))};
    }
    text = trim(text.substr(equals + 1));
    const bool is_quoted = text.starts_with('"');
    if (is_quoted) text.remove_prefix(1);
    const auto end = text.find_first_of(is_quoted ? "\"" : blanks);
    if (is_quoted && end == std::string_view::npos) throw InputError{"a quote is not closed"};
    const std::string_view value = text.substr(0, end);
    if (!is_quoted && (value.empty() || value.find('=') != std::string_view::npos)) {
      throw InputError{fmt::format("`{}` has no value", printable(key, 60))};
    }
    settings.push_back({std::string{key}, std::string{value}});
    text = end == std::string_view::npos ? std::string_view{} : text.substr(end + 1);
  }
  return settings;
}

/// The key's spelling in `known`.
std::string_view key_of(const Setting& setting, std::span<const std::string_view> known) {
  for (const std::string_view key : known) {
    if (equal_ignoring_case(key, setting.key)) return key;
  }
  throw InputError{fmt::format("unknown key `{}`; {}", printable(setting.key, 60), suggest(setting.key, known))};
}

std::optional<Branch> branch_of(const std::vector<Setting>& settings) {
  static constexpr auto of_block = words("BlockName", "Nodes");
  static constexpr auto of_switch = words("SwitchName", "Nodes", "Switches", "LinkSpeed");
  const std::string_view first = key_of(settings.front(), words("BlockName", "BlockSizes", "SwitchName"));
  if (first == "BlockSizes") {
    if (settings.size() > 1) throw InputError{"`BlockSizes` needs a line of its own"};
    return std::nullopt;
  }
  const bool is_block = first == "BlockName";
  Branch branch{.group = {is_block ? Group::Kind::block : Group::Kind::leaf_switch, settings.front().value}};
  std::set<std::string_view> seen;
  for (const Setting& setting : settings) {
    const std::string_view key = is_block ? key_of(setting, of_block) : key_of(setting, of_switch);
    if (!seen.insert(key).second) throw InputError{fmt::format("`{}` is given twice", key)};
    if (key == "Nodes") branch.nodes = expand_hostlist(setting.value);
    if (key == "Switches") branch.switches = expand_hostlist(setting.value);
  }
  return branch;
}

/// What an Include line names.
std::optional<std::string_view> included_by(std::string_view text) {
  const auto end = text.find_first_of(blanks);
  if (end == std::string_view::npos || !equal_ignoring_case(text.substr(0, end), "include")) return std::nullopt;
  return trim(text.substr(end));
}

class ConfReader {
 public:
  explicit ConfReader(fs::path folder) : folder_(std::move(folder)) {}

  void read(const fs::path& file, Topology& topology) {
    read_.insert(fs::weakly_canonical(file));
    for (const Statement& statement : statements_of(file)) {
      const std::string_view text = trim(statement.text);
      if (text.empty()) continue;
      const std::string origin = fmt::format("{}:{}", file.string(), statement.line);
      try {
        if (const auto name = included_by(text)) {
          read(resolve(*name), topology);
        } else if (auto branch = branch_of(settings_of(text))) {
          branch->origin = origin;
          topology.branches.push_back(std::move(*branch));
        }
      } catch (const InputError& cause) {
        throw InputError{fmt::format("{}: {}", origin, cause.what())};
      }
    }
  }

 private:
  /// Slurm starts from its own folder, not from that of the file that includes.
  [[nodiscard]] fs::path resolve(std::string_view name) const {
    if (name.find('*') != std::string_view::npos) throw InputError{"Slurm takes no `*` in an Include"};
    if (name.find("%c") != std::string_view::npos)
      throw InputError{"the cluster's name for `%c` is not known; import that file itself"};
    fs::path file = folder_ / name;
    if (read_.contains(fs::weakly_canonical(file)))
      throw InputError{file.string() + " has been read already; remove this Include"};
    return file;
  }

  fs::path folder_;
  std::set<fs::path> read_;
};

}  // namespace

Topology read_topology_conf(const std::filesystem::path& file) {
  Topology topology;
  ConfReader{file.parent_path()}.read(file, topology);
  return topology;
}

}  // namespace podwave::importing
