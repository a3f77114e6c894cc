#include "cli/commands/drift.hpp"

#include "cli/usage/usage.hpp"

namespace podwave::cli {

void declare_drift(Command& root) {
  auto [drift, options] = root.add("drift", "Show what differs from the pods' baselines, or from a release", run_drift);
  drift.text("RELEASE", options.release, "The release file (default: each pod's baseline)");
  drift.selector(options.selector);
  drift.texts("--by", options.by, "Count by this label, with all of its values").named("KEY");
  drift.flag("--no-scan", options.no_scan, "Go by the last readings, and contact no device");
  const auto read_age = [&age = options.max_age](const std::string& text) {
    age = parse_duration(text).value_or(Duration{});
    return age > Duration{};
  };
  drift.parsed("--max-age", "24h", read_age, "An older reading counts as unknown (default: 24h)").needs("--no-scan");
  drift.policy(options.policy);
}

}  // namespace podwave::cli
