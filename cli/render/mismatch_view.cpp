#include "cli/render/mismatch_view.hpp"

#include <boost/json/value.hpp>

#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {

Lines describe_mismatches(const Fleet& fleet, std::span<const Mismatch> mismatches) {
  // Each kind is cut short by itself, so that a thousand of one cannot hide another.
  std::map<Mismatch::Kind, NamesByText> kinds;
  for (const Mismatch& one : mismatches) {
    NamesByText& names = kinds[one.kind];
    const std::string text = printable(one.text);
    for (const DeviceId id : one.devices) names.add(text, fleet[id].name);
    if (!one.devices.empty()) continue;
    for (const PodId id : one.pods) names.add(text, fleet[id].name);
  }
  Lines lines;
  for (const auto& [kind, names] : kinds) append(lines, names.lines(Tone::bad));
  return lines;
}

boost::json::array mismatches_json(const Fleet& fleet, std::span<const Mismatch> mismatches) {
  boost::json::array all;
  all.reserve(mismatches.size());
  for (const Mismatch& one : mismatches) {
    all.push_back(boost::json::object{{"kind", name_of(one.kind)},
                                      {"pods", names_json(fleet, one.pods)},
                                      {"devices", names_json(fleet, one.devices)},
                                      {"message", printable(one.text)}});
  }
  return all;
}

}  // namespace podwave::cli
