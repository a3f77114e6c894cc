#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "plans/import/mapping.hpp"

namespace podwave::importing {

/// A block, or a switch of a tree.
struct Branch {
  Group group;
  std::vector<std::string> nodes;
  std::vector<std::string> switches;
  /// "topology.conf:3".
  std::string origin;
};

struct Topology {
  /// Empty in topology.conf.
  std::string name;
  std::vector<Branch> branches;
};

// All of these throw InputError.
Topology read_topology_conf(const std::filesystem::path& file);
/// The one that is `wanted`. If that is empty, one of blocks rather than a tree, and the cluster's default among
/// several.
Topology read_topology_yaml(const std::filesystem::path& file, const std::string& wanted);

struct TopologyChoice {
  /// A file, or Slurm's folder.
  std::string path;
  std::string topology;
  /// Reads topology.conf though there is a topology.yaml beside it.
  bool ignores_yaml = false;
};

Listing read_slurm(const TopologyChoice& choice, const Mapping& mapping);

}  // namespace podwave::importing
