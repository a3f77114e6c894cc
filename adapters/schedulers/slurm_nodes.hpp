#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace podwave::adapters::slurm {

/// Every reason that podwave gives begins with this.
constexpr std::string_view own_reason = "podwave";

struct Node {
  std::string name;
  /// The base state, then the flags.
  std::vector<std::string> state;
  std::string reason;

  [[nodiscard]] bool is(std::string_view state_or_flag) const;
  [[nodiscard]] bool has_own_drain() const { return is("DRAIN") && reason.starts_with(own_reason); }
  /// No job runs or is still ending.
  [[nodiscard]] bool is_empty() const { return (is("IDLE") || is("DOWN")) && !is("COMPLETING"); }
};

/// Reads `scontrol -o show node`.
std::vector<Node> parse_nodes(std::string_view text);

}  // namespace podwave::adapters::slurm
