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
};

}  // namespace

std::string encode(const Inventory& inventory) {
  json::object object;
  for (const auto& [entry, version] : inventory) object[entry] = version ? json::value(*version) : json::value();
  return json::serialize(object);
}

std::string encode(const Reading& reading) {
  json::object object;
  for (const auto& [name, value] : reading) object[name] = value;
  return json::serialize(object);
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
  return Steer{parse_enum<Steer::Verb>(verb).value(), ids_of(wish.at("pods"), fleet, &Fleet::find_pod)};
}

std::shared_ptr<const Policy> decode_policy(std::string_view text) {
  Problems problems;
  auto policy = std::make_shared<const Policy>(parse_policy(text, "the amended policy", problems));
  throw_if_errors(problems);
  return policy;
}

}  // namespace podwave::db
