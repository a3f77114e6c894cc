#include "db/encodings.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "plans/loader/load.hpp"

namespace podwave::db {
namespace {

namespace json = boost::json;

/// Devices can report any bytes, and what was stored must come back.
json::value parse(std::string_view text) {
  json::parse_options options;
  options.allow_invalid_utf8 = true;
  return json::parse(text, {}, options);
}

std::string text_of(const json::value& value) {
  return std::string{value.as_string()};
}

template <class Map>
json::object object_of(const Map& values) {
  json::object object;
  for (const auto& [name, value] : values) object[name] = value;
  return object;
}

template <class Id>
json::array names_of(const std::vector<Id>& ids, const Fleet& fleet) {
  json::array names;
  for (const Id id : ids) names.emplace_back(fleet[id].name);
  return names;
}

template <class Id>
std::vector<Id> ids_of(const json::value& names, const Fleet& fleet,
                       std::optional<Id> (Fleet::*find)(std::string_view) const) {
  std::vector<Id> ids;
  for (const json::value& name : names.as_array()) {
    if (const auto id = (fleet.*find)(name.as_string())) ids.push_back(*id);
  }
  return ids;
}

json::array write_figures(const std::vector<Figure>& figures) {
  json::array written;
  written.reserve(figures.size());
  for (const Figure& figure : figures) {
    json::array& entry = written.emplace_back(json::array_kind).get_array();
    entry.reserve(4);
    entry.emplace_back(figure.name);
    entry.emplace_back(figure.value);
    if (figure.least || figure.most) entry.push_back(figure.least ? json::value(*figure.least) : json::value());
    if (figure.most) entry.emplace_back(*figure.most);
  }
  return written;
}

std::vector<Figure> read_figures(const json::value& written) {
  std::vector<Figure> figures;
  for (const json::value& entry : written.as_array()) {
    const auto limit = [&](std::size_t position) {
      const json::value* found = entry.as_array().if_contains(position);
      return found != nullptr && !found->is_null() ? std::optional{found->to_number<double>()} : std::nullopt;
    };
    figures.push_back({text_of(entry.at(0)), entry.at(1).to_number<double>(), limit(2), limit(3)});
  }
  return figures;
}

ReportInterruptions read_interruptions(const json::value& events, const Fleet& fleet) {
  ReportInterruptions report;
  for (const json::value& event : events.as_array()) {
    if (const auto device = fleet.find_device(event.at("device").as_string()))
      report.events.push_back({*device, Instant{Duration{event.at("at").as_int64()}}, text_of(event.at("job"))});
  }
  return report;
}

struct WishWriter {
  const Fleet& fleet;

  json::object operator()(const StartRollout& wish) const {
    const Manner& manner = wish.manner;
    return {{"verb", "start"},
            {"urgent", manner.urgent},
            {"stepwise", manner.stepwise},
            {"approvals_given", manner.approvals_given}};
  }
  json::object operator()(const ContinueRollout& wish) const {
    return {{"verb", "continue"}, {"stepwise", wish.stepwise}};
  }
  json::object operator()(const Steer& wish) const {
    return {{"verb", name_of(wish.verb)}, {"pods", names_of(wish.pods, fleet)}};
  }
  json::object operator()(const Approve& wish) const { return {{"verb", "approve"}, {"wave", wish.wave}}; }
  json::object operator()(const Amend& wish) const { return {{"verb", "amend"}, {"policy", wish.policy->source}}; }
  json::object operator()(const Override& wish) const {
    return {{"verb", "override"}, {"gate", name_of(wish.gate)}, {"length_ms", wish.length.count()}};
  }
  json::object operator()(const Permit& wish) const {
    return {{"verb", "permit"}, {"visit", wish.visit.index()}, {"step", wish.step}};
  }
  json::object operator()(const Recall& wish) const {
    return {{"verb", wish.pods.empty() ? "recall-all" : "recall"}, {"pods", names_of(wish.pods, fleet)}};
  }
  json::object operator()(const ReportInterruptions& wish) const {
    json::array events;
    for (const auto& [device, at, job] : wish.events)
      events.push_back(
          json::object{{"device", fleet[device].name}, {"at", at.time_since_epoch().count()}, {"job", job}});
    return {{"verb", "interruptions"}, {"events", std::move(events)}};
  }
};

}  // namespace

std::string encode(const Inventory& inventory) {
  json::object object;
  for (const auto& [entry, version] : inventory) object[entry] = version ? json::value(*version) : json::value();
  return json::serialize(object);
}

std::string encode(const Reading& reading) {
  return json::serialize(object_of(reading));
}

std::string encode(const std::vector<StepId>& steps) {
  std::string text = "[";
  for (const StepId step : steps) text.append(text.size() > 1 ? "," : "").append(std::to_string(step.index()));
  return text + "]";
}

Inventory decode_inventory(std::string_view text) {
  const json::value value = parse(text);
  Inventory inventory;
  for (const auto& [entry, version] : value.as_object()) {
    auto& decoded = inventory[std::string{entry}];
    if (!version.is_null()) decoded.emplace(version.as_string());
  }
  return inventory;
}

Reading decode_reading(std::string_view text) {
  const json::value value = parse(text);
  Reading reading;
  for (const auto& [name, seen] : value.as_object()) reading.emplace(name, seen.as_string());
  return reading;
}

std::vector<StepId> decode_steps(std::string_view text) {
  const json::value value = parse(text);
  std::vector<StepId> steps;
  for (const json::value& step : value.as_array()) steps.emplace_back(step.to_number<std::size_t>());
  return steps;
}

std::string encode(const std::set<std::string>& names) {
  return json::serialize(json::array(names.begin(), names.end()));
}

std::set<std::string> decode_names(std::string_view text) {
  const json::value value = parse(text);
  std::set<std::string> names;
  for (const json::value& name : value.as_array()) names.insert(text_of(name));
  return names;
}

std::string encode(const Workload& workload, const Fleet& fleet) {
  json::array jobs;
  for (const Job& job : workload.jobs) {
    jobs.push_back(json::object{
        {"name", job.name}, {"pods", names_of(job.pods, fleet)}, {"ends", job.ends ? format_instant(*job.ends) : ""}});
  }
  return json::serialize(json::object{{"jobs", std::move(jobs)},
                                      {"held_by_others", names_of(workload.held_by_others, fleet)},
                                      {"error", workload.error}});
}

Workload decode_workload(std::string_view text, const Fleet& fleet) {
  const json::value value = parse(text);
  Workload workload{{}, ids_of(value.at("held_by_others"), fleet, &Fleet::find_device), text_of(value.at("error"))};
  for (const json::value& job : value.at("jobs").as_array()) {
    workload.jobs.push_back({text_of(job.at("name")), ids_of(job.at("pods"), fleet, &Fleet::find_pod),
                             parse_instant(job.at("ends").as_string())});
  }
  return workload;
}

std::string encode(const Wish& wish, const Fleet& fleet) {
  return json::serialize(std::visit(WishWriter{fleet}, wish));
}

Wish decode_wish(std::string_view text, const Fleet& fleet) {
  const json::value wish = parse(text);
  const std::string verb = text_of(wish.at("verb"));
  const auto flag = [&](std::string_view key) { return wish.at(key).as_bool(); };
  if (verb == "start") return StartRollout{.manner = {flag("urgent"), flag("stepwise"), flag("approvals_given")}};
  if (verb == "continue") return ContinueRollout{flag("stepwise")};
  if (verb == "approve") return Approve{text_of(wish.at("wave"))};
  if (verb == "amend") return Amend{decode_policy(wish.at("policy").as_string())};
  if (verb == "override")
    return Override{parse_enum<Gate>(wish.at("gate").as_string()).value(), Duration{wish.at("length_ms").as_int64()}};
  if (verb == "permit") return Permit{VisitId{wish.at("visit").to_number<std::size_t>()}, text_of(wish.at("step"))};
  if (verb == "interruptions") return read_interruptions(wish.at("events"), fleet);
  auto pods = ids_of(wish.at("pods"), fleet, &Fleet::find_pod);
  // Pods that have left the fleet file must not turn a recall of some into one of all.
  if (verb == "recall" && pods.empty()) return Steer{Steer::Verb::retry};
  if (verb.starts_with("recall")) return Recall{std::move(pods)};
  return Steer{parse_enum<Steer::Verb>(verb).value(), std::move(pods)};
}

std::string encode(const Marks& marks) {
  return marks.empty() ? "" : json::serialize(object_of(marks));
}

Marks decode_marks(std::string_view text) {
  if (text.empty()) return {};
  Marks marks;
  const json::value value = parse(text);
  for (const auto& [name, mark] : value.as_object()) marks.emplace(name, mark.to_number<double>());
  return marks;
}

std::string encode(const Replanned& replanned) {
  json::object object;
  for (const auto& [device, changes] : replanned) {
    json::array& numbers = object[device].emplace_array();
    for (const ChangeId change : changes) numbers.emplace_back(change.index());
  }
  return replanned.empty() ? "" : json::serialize(object);
}

Replanned decode_replanned(std::string_view text) {
  Replanned replanned;
  const json::value value = parse(text.empty() ? "{}" : text);
  for (const auto& [device, numbers] : value.as_object()) {
    auto& changes = replanned[std::string{device}];
    for (const json::value& number : numbers.as_array()) changes.emplace_back(number.to_number<std::size_t>());
  }
  return replanned;
}

std::string encode(const Configurations& configurations) {
  json::object object;
  for (const auto& [device, values] : configurations) object[device] = object_of(values);
  return configurations.empty() ? "" : json::serialize(object);
}

Configurations decode_configurations(std::string_view text) {
  Configurations configurations;
  const json::value value = parse(text.empty() ? "{}" : text);
  for (const auto& [device, values] : value.as_object()) {
    for (const auto& [name, noted] : values.as_object())
      configurations[std::string{device}].emplace(name, noted.as_string());
  }
  return configurations;
}

std::string encode(const std::vector<Figure>& figures) {
  return json::serialize(write_figures(figures));
}

std::vector<Figure> decode_figures(std::string_view text) {
  return read_figures(parse(text));
}

std::string encode(const std::vector<Standing>& standings) {
  json::array written;
  for (const auto& [gate, name, platform, verdict] : standings) {
    written.push_back(json::object{{"gate", name_of(gate)},
                                   {"name", name},
                                   {"platform", platform},
                                   {"kind", name_of(verdict.kind)},
                                   {"fault", verdict.fault},
                                   {"detail", verdict.detail},
                                   {"figures", write_figures(verdict.figures)}});
  }
  return json::serialize(written);
}

std::vector<Standing> decode_standings(std::string_view text) {
  const json::value value = parse(text);
  std::vector<Standing> standings;
  for (const json::value& entry : value.as_array()) {
    Verdict verdict{parse_enum<Verdict::Kind>(entry.at("kind").as_string()).value(), text_of(entry.at("fault")),
                    text_of(entry.at("detail")), read_figures(entry.at("figures"))};
    standings.push_back({parse_enum<Gate>(entry.at("gate").as_string()).value(), text_of(entry.at("name")),
                         text_of(entry.at("platform")), std::move(verdict)});
  }
  return standings;
}

std::shared_ptr<const Policy> decode_policy(std::string_view text) {
  Problems problems;
  auto policy = std::make_shared<const Policy>(parse_policy(text, "the amended policy", problems));
  throw_if_errors(problems);
  return policy;
}

}  // namespace podwave::db
