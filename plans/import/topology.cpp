#include "plans/import/topology.hpp"

#include <unordered_map>

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/text.hpp"
#include "plans/ranges.hpp"

namespace podwave::importing {
namespace {

namespace fs = std::filesystem;

bool is_yaml(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".yaml" || extension == ".yml";
}

fs::path choose_file(const TopologyChoice& choice) {
  fs::path path = choice.path;
  if (fs::is_directory(path)) {
    return path / (fs::exists(path / "topology.yaml") && !choice.ignores_yaml ? "topology.yaml" : "topology.conf");
  }
  const fs::path beside = path.parent_path() / "topology.yaml";
  if (path.filename() == "topology.conf" && fs::exists(beside) && !choice.ignores_yaml) {
    throw InputError{
        fmt::format("Slurm ignores {} since there is a {} beside it; import that one, or add --ignore-yaml if your "
                    "Slurm is older than 25.05",
                    path.string(), beside.filename().string())};
  }
  return path;
}

Topology read_topology(const fs::path& file, const TopologyChoice& choice) {
  if (is_yaml(file)) {
    if (choice.ignores_yaml) throw InputError{"--ignore-yaml goes only with topology.conf, or its folder"};
    return read_topology_yaml(file, choice.topology);
  }
  if (!choice.topology.empty()) throw InputError{"--topology goes only with topology.yaml, which may hold several"};
  return read_topology_conf(file);
}

/// A switch that is named but missing is the sign of a file that was cut short.
void check_branches(const Topology& topology) {
  std::unordered_map<std::string_view, const Branch*> by_name;
  for (const Branch& branch : topology.branches) {
    const Branch& first = topology.branches.front();
    if (branch.group.kind != first.group.kind) {
      throw InputError{fmt::format("{}: a topology has blocks or switches, but {} has a {}", branch.origin,
                                   first.origin, name_of(first.group.kind))};
    }
    if (const auto [other, is_new] = by_name.emplace(branch.group.name, &branch); !is_new) {
      throw InputError{fmt::format("{}: there is already a {} {}, at {}", branch.origin, name_of(branch.group.kind),
                                   branch.group.name, other->second->origin)};
    }
  }
  for (const Branch& branch : topology.branches) {
    if (!branch.nodes.empty() && !branch.switches.empty()) {
      throw InputError{fmt::format("{}: the switch {} has both nodes and switches", branch.origin, branch.group.name)};
    }
    for (const std::string& child : branch.switches) {
      if (by_name.contains(child)) continue;
      throw InputError{fmt::format("{}: the switch {} is not defined; is the file whole?", branch.origin, child)};
    }
  }
}

void add_nodes(const Topology& topology, Listing& listing) {
  // The row, and the branch that first had it.
  std::unordered_map<std::string_view, std::pair<std::size_t, const Branch*>> places;
  for (const Branch& branch : topology.branches) {
    const Group& group = listing.groups.emplace_back(branch.group);
    std::map<const Branch*, std::vector<std::string>> shared;
    for (const std::string& node : branch.nodes) {
      const auto [place, is_new] = places.try_emplace(node, listing.rows.size(), &branch);
      const auto [row, first] = place->second;
      if (is_new) {
        Row added{.others = std::vector(listing.other_titles.size(), group.name),
                  .group = listing.groups.size() - 1,
                  .origin = branch.origin};
        added[Column::name] = node;
        listing.rows.push_back(std::move(added));
      } else if (first != &branch) {
        shared[first].push_back(node);
        listing.rows[row].group.reset();
        listing.rows[row].others.clear();
      }
    }
    for (const auto& [first, nodes] : shared) {
      if (group.kind == Group::Kind::block) {
        throw InputError{fmt::format("{}: {} of the block {} is also in {}, at {}; a node is in one pod only",
                                     branch.origin, fold_ranges(nodes), group.name, first->group.name, first->origin)};
      }
      auto& names = listing.notes["below several switches, so the tree says nothing of the pod"];
      names.insert(names.end(), nodes.begin(), nodes.end());
    }
  }
}

}  // namespace

Listing read_slurm(const TopologyChoice& choice, const Mapping& mapping) {
  const fs::path file = choose_file(choice);
  const Topology topology = read_topology(file, choice);
  check_branches(topology);
  Listing listing{.source = file.string(), .other_titles = mapping.other_fields, .is_of_nodes = true};
  if (!topology.name.empty()) listing.source += fmt::format(" (topology {})", topology.name);
  if (topology.branches.empty()) return listing;

  const std::string_view own_field = name_of(topology.branches.front().group.kind);
  for (const std::string& field : mapping.other_fields) {
    if (field == own_field) continue;
    throw InputError{fmt::format("a pattern names {{{}}}; this topology has {{name}} and {{{}}}", field, own_field)};
  }
  add_nodes(topology, listing);
  for (Row& row : listing.rows) row[Column::role] = name_of(Role::compute);
  translate(listing, mapping);
  return listing;
}

}  // namespace podwave::importing
