#include <algorithm>

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/text.hpp"
#include "plans/import/hostlist.hpp"
#include "plans/import/topology.hpp"
#include "plans/loader/value.hpp"
#include "plans/spelling.hpp"

namespace podwave::importing {
namespace {

using loader::Fields;
using loader::Node;
using loader::Value;

struct Candidate {
  std::string name;
  bool is_default = false;
  Value block, tree;
};

std::vector<std::string> read_hosts(const Value& value) {
  std::vector<std::string> all;
  if (value.is(Node::Kind::empty) || (value.is(Node::Kind::text) && trim(value.written()).empty())) return all;
  for (const Value& item : value.items()) {
    try {
      const auto hosts = expand_hostlist(item.prose().value_or(""));
      all.insert(all.end(), hosts.begin(), hosts.end());
    } catch (const InputError& cause) {
      item.error(cause.what());
    }
  }
  return all;
}

std::vector<Branch> read_branches(const Candidate& chosen) {
  const Group::Kind kind = chosen.block ? Group::Kind::block : Group::Kind::leaf_switch;
  const Value list = chosen.block ? chosen.block.fields(words("block_sizes", "blocks")).required("blocks")
                                  : chosen.tree.fields(words("switches")).required("switches");
  const auto items = list.list();
  std::vector<Branch> branches;
  branches.reserve(items.size());
  for (const Value& item : items) {
    const Fields fields =
        chosen.block ? item.fields(words("block", "nodes")) : item.fields(words("switch", "nodes", "children"));
    branches.push_back({.group = {kind, fields.required(name_of(kind)).text().value_or("")},
                        .nodes = read_hosts(fields["nodes"]),
                        .switches = chosen.block ? std::vector<std::string>{} : read_hosts(fields["children"]),
                        .origin = fmt::format("{}:{}", item.source().file().string(), item.node().at.line)});
  }
  return branches;
}

/// Keys of other kinds of topology are passed over: Slurm keeps gaining them.
Candidate read_candidate(const Value& item) {
  Candidate candidate;
  for (const Value& entry : item.entries()) {
    if (entry.key() == "topology") candidate.name = entry.text().value_or("");
    if (entry.key() == "cluster_default") candidate.is_default = entry.flag().value_or(false);
    if (entry.key() == "block") candidate.block = entry;
    if (entry.key() == "tree") candidate.tree = entry;
  }
  if (candidate.name.empty()) item.error("each item needs `topology`, with its name");
  if (candidate.tree) candidate.block.refuse("a topology has `block` or `tree`, not both");
  return candidate;
}

Candidate choose(std::vector<Candidate> candidates, const std::string& wanted) {
  std::vector<std::string_view> names;
  names.reserve(candidates.size());
  for (const Candidate& each : candidates) names.emplace_back(each.name);
  if (!wanted.empty()) {
    const auto named = std::ranges::find(candidates, wanted, &Candidate::name);
    if (named == candidates.end())
      throw InputError{fmt::format("there is no topology {}; {}", wanted, suggest(wanted, names))};
    if (named->block || named->tree) return *named;
    throw InputError{fmt::format("the topology {} has neither blocks nor a tree", wanted)};
  }
  const bool has_blocks = std::ranges::any_of(candidates, [](const Candidate& each) { return bool{each.block}; });
  std::erase_if(candidates, [&](const Candidate& each) { return has_blocks ? !each.block : !each.tree; });
  if (candidates.empty()) throw InputError{"no topology has blocks or a tree"};
  if (candidates.size() == 1) return candidates.front();
  const auto usual = std::ranges::find_if(candidates, &Candidate::is_default);
  if (usual != candidates.end()) return *usual;
  throw InputError{fmt::format("{} and {} would both do; choose a topology with --topology", candidates[0].name,
                               candidates[1].name)};
}

}  // namespace

Topology read_topology_yaml(const std::filesystem::path& file, const std::string& wanted) {
  Problems problems;
  loader::Source source{file, problems};
  const auto text = source.read_text();
  const auto tree = text ? loader::parse_yaml(*text, source) : std::nullopt;
  throw_if_errors(problems);
  std::vector<Candidate> candidates;
  for (const Value& item : Value{tree.value(), source, "the file"}.list()) {
    Candidate candidate = read_candidate(item);
    if (!candidate.name.empty() && std::ranges::count(candidates, candidate.name, &Candidate::name) > 0) {
      item.error(fmt::format("there is already a topology {}", candidate.name));
    }
    candidates.push_back(std::move(candidate));
  }
  throw_if_errors(problems);
  if (candidates.empty()) return {};

  Candidate chosen;
  try {
    chosen = choose(std::move(candidates), wanted);
  } catch (const InputError& cause) {
    throw InputError{fmt::format("{}: {}", file.string(), cause.what())};
  }
  Topology topology{chosen.name, read_branches(chosen)};
  throw_if_errors(problems);
  return topology;
}

}  // namespace podwave::importing
