#include "cli/render/explanation_view.hpp"

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "cli/render/names.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {

namespace json = boost::json;

Lines describe_explanation(const Fleet& fleet, const Explanation& explanation, Instant now) {
  Lines lines{{fmt::format("{} is {}{}", explanation.subject, explanation.state,
                           explanation.note.empty() ? "" : ": " + explanation.note),
               Tone::strong}};
  for (const Hold& hold : explanation.holds) {
    std::string text = "  waits for " + hold.reason;
    if (!hold.devices.empty()) text += " on " + brief_names(names_for(fleet, hold.devices));
    std::vector<std::string> times;
    if (hold.since) times.push_back(format_duration(now - *hold.since) + " so far");
    if (hold.until)
      times.push_back(*hold.until > now ? format_duration(*hold.until - now) + " more at most" : "past its deadline");
    lines.push_back({times.empty() ? text : fmt::format("{} ({})", text, join(times)),
                     hold.command.empty() ? Tone::plain : Tone::warning});
    if (!hold.command.empty()) lines.push_back({"    to unblock it: " + hold.command, Tone::warning});
  }
  return lines;
}

json::object explanation_json(const Fleet& fleet, const Explanation& explanation) {
  const auto instant = [](const std::optional<Instant>& when) {
    return when ? json::value(format_instant(*when)) : json::value();
  };
  json::array waits;
  for (const Hold& hold : explanation.holds) {
    const auto names = names_for(fleet, hold.devices);
    waits.push_back(json::object{{"for", hold.reason},
                                 {"devices", texts_json(names)},
                                 {"since", instant(hold.since)},
                                 {"until", instant(hold.until)},
                                 {"command", or_null(hold.command)}});
  }
  return {{"rollout", explanation.rollout}, {"subject", explanation.subject}, {"state", explanation.state},
          {"note", explanation.note},       {"waits", std::move(waits)},      {"remedy", explanation.remedy}};
}

}  // namespace podwave::cli
