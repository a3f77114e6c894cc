#include "plans/planner/plan_file.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "plans/base/digest.hpp"
#include "plans/base/text.hpp"
#include "plans/loader/load.hpp"
#include "plans/planner/plan_checker.hpp"

namespace podwave {
namespace {

namespace json = boost::json;

constexpr int plan_format = 1;

template <class Item, class Write>
json::array write_each(const std::vector<Item>& items, Write write) {
  json::array written;
  for (const Item& item : items) written.push_back(json::value(write(item)));
  return written;
}

template <class Read>
auto read_each(const json::value& items, Read read) {
  std::vector<std::invoke_result_t<Read, const json::value&>> result;
  for (const json::value& item : items.as_array()) result.push_back(read(item));
  return result;
}

json::array write_texts(const std::vector<std::string>& texts) {
  return write_each(texts, [](const std::string& item) { return json::string{item}; });
}

/// For a list that plans of earlier versions lack.
template <class Read>
auto read_each_if_there(const json::value& object, std::string_view key, Read read) {
  const json::value* items = object.as_object().if_contains(key);
  return items != nullptr ? read_each(*items, read) : read_each(json::array{}, read);
}

bool is_set(const json::value& object, std::string_view key) {
  const json::value* flag = object.as_object().if_contains(key);
  return flag != nullptr && flag->as_bool();
}

std::string text(const json::value& value) {
  return std::string{value.as_string()};
}

/// Adds them only if there are any, since a plan may list half a million devices.
void write_traits(json::object& object, std::string_view key, const Traits& traits) {
  if (traits.empty()) return;
  json::object& written = object[key].emplace_object();
  for (const auto& [name, value] : traits) written[name] = value;
}

Traits read_traits(const json::value& object, std::string_view key) {
  Traits traits;
  if (const json::value* written = object.as_object().if_contains(key)) {
    for (const auto& [name, value] : written->as_object()) traits.emplace(name, text(value));
  }
  return traits;
}

std::size_t number(const json::value& value) {
  return value.to_number<std::size_t>();
}

Duration milliseconds(const json::value& value) {
  return Duration{value.to_number<Duration::rep>()};
}

json::object write_target(const Target& target) {
  const auto write_expectation = [](const Expectation& expectation) {
    return json::object{{"entry", expectation.pattern},
                        {"versions", write_texts(expectation.versions)},
                        {"may_be_absent", expectation.may_be_absent}};
  };
  json::object written{{"release", target.release},
                       {"platform", target.platform},
                       {"component", target.component},
                       {"expect", write_each(target.expect, write_expectation)},
                       {"packages", write_texts(target.packages)},
                       {"downgrade", target.downgrade},
                       {"external", target.is_external}};
  write_traits(written, "match", target.match);
  if (target.image) {
    written["image"] = target.image->file.string();
    written["sha256"] = target.image->sha256;
  }
  return written;
}

Target read_target(const json::value& value) {
  const auto read_expectation = [](const json::value& item) {
    return Expectation{text(item.at("entry")), read_each(item.at("versions"), text), is_set(item, "may_be_absent")};
  };
  Target target{.release = text(value.at("release")),
                .platform = text(value.at("platform")),
                .component = text(value.at("component")),
                .expect = read_each(value.at("expect"), read_expectation),
                .packages = read_each(value.at("packages"), text),
                .downgrade = value.at("downgrade").as_bool(),
                .is_external = is_set(value, "external"),
                .match = read_traits(value, "match")};
  if (value.as_object().contains("image")) target.image = Image{text(value.at("image")), text(value.at("sha256"))};
  return target;
}

json::object write_change(const Change& change) {
  return {{"target", change.target},
          {"found", write_texts(change.found)},
          {"way_back", change.way_back ? json::value(*change.way_back) : json::value()}};
}

Change read_change(const json::value& value) {
  Change change{number(value.at("target")), read_each(value.at("found"), text)};
  if (!value.at("way_back").is_null()) change.way_back = number(value.at("way_back"));
  return change;
}

json::object write_pod(const PlannedPod& pod) {
  const auto write_device = [](const PlannedDevice& device) {
    json::object written{{"name", device.name},
                         {"serial", device.serial},
                         {"changes", write_each(device.changes, [](ChangeId change) { return change.index(); })}};
    write_traits(written, "traits", device.traits);
    return written;
  };
  return {{"name", pod.name},
          {"platform", pod.platform},
          {"wave", pod.wave},
          {"gpus", pod.gpus},
          {"devices", write_each(pod.devices, write_device)},
          {"left_behind", write_texts(pod.left_behind)},
          {"keeps_wave", pod.keeps_wave},
          {"partial", pod.is_partial},
          {"targets", json::array(pod.targets.begin(), pod.targets.end())},
          {"baseline",
           write_each(std::vector(pod.baseline.begin(), pod.baseline.end()), [](RolloutId id) { return id.index(); })}};
}

PlannedPod read_pod(const json::value& value) {
  const auto read_device = [](const json::value& item) {
    return PlannedDevice{text(item.at("name")), text(item.at("serial")),
                         read_each(item.at("changes"), [](const json::value& id) { return ChangeId{number(id)}; }),
                         read_traits(item, "traits")};
  };
  const auto baseline = read_each(value.at("baseline"), [](const json::value& id) { return RolloutId{number(id)}; });
  return {text(value.at("name")),
          text(value.at("platform")),
          number(value.at("wave")),
          number(value.at("gpus")),
          read_each(value.at("devices"), read_device),
          read_each_if_there(value, "left_behind", text),
          is_set(value, "keeps_wave"),
          is_set(value, "partial"),
          {baseline.begin(), baseline.end()},
          read_each(value.at("targets"), number)};
}

json::object write_forecast(const Forecast& forecast) {
  return {{"duration_ms", forecast.duration.count()},
          {"pod_time_p50_ms", forecast.pod_time_p50.count()},
          {"pod_time_p90_ms", forecast.pod_time_p90.count()},
          {"gpu_time_out_ms", forecast.gpu_time_out.count()},
          {"wave_starts_ms", write_each(forecast.wave_starts, [](Duration start) { return start.count(); })}};
}

Forecast read_forecast(const json::value& value) {
  return {milliseconds(value.at("duration_ms")), milliseconds(value.at("pod_time_p50_ms")),
          milliseconds(value.at("pod_time_p90_ms")), milliseconds(value.at("gpu_time_out_ms")),
          read_each(value.at("wave_starts_ms"), milliseconds)};
}

json::object write_content(const Plan& plan) {
  const auto write_wave = [](const Wave& wave) {
    return json::object{{"name", wave.name}, {"bake_ms", wave.bake.count()}};
  };
  const auto write_left_out = [](const LeftOut& left) {
    return json::object{{"pod", left.pod}, {"reason", left.reason}};
  };
  const auto write_split_job = [](const SplitJob& job) {
    return json::object{{"name", job.name}, {"pods", job.pods}, {"rounds", job.rounds}};
  };
  json::object profiles;
  for (const auto& [name, profile] : plan.profiles) profiles[name] = profile->source;
  return {{"format", plan_format},
          {"site", plan.site},
          {"release", plan.release},
          {"author", plan.author},
          {"created", format_instant(plan.created)},
          {"seed", std::to_string(plan.seed)},
          {"waves", write_each(plan.waves, write_wave)},
          {"forecast", write_forecast(plan.forecast)},
          {"targets", write_each(plan.targets, write_target)},
          {"previous", write_each(plan.previous, write_target)},
          {"changes", write_each(plan.changes, write_change)},
          {"pods", write_each(plan.pods, write_pod)},
          {"current_pods", plan.current_pods},
          {"left_out", write_each(plan.left_out, write_left_out)},
          {"split_jobs", write_each(plan.split_jobs, write_split_job)},
          {"purpose", name_of(plan.purpose)},
          {"all_or_nothing", plan.all_or_nothing},
          {"policy", plan.policy.source},
          {"profiles", std::move(profiles)}};
}

Plan read_content(const json::value& value) {
  const auto read_wave = [](const json::value& item) {
    return Wave{text(item.at("name")), milliseconds(item.at("bake_ms"))};
  };
  const auto read_left_out = [](const json::value& item) {
    return LeftOut{text(item.at("pod")), text(item.at("reason"))};
  };
  const auto read_split_job = [](const json::value& item) {
    return SplitJob{text(item.at("name")), number(item.at("pods")), number(item.at("rounds"))};
  };
  Problems problems;
  Plan plan{.site = text(value.at("site")),
            .release = text(value.at("release")),
            .author = text(value.at("author")),
            .created = parse_instant(text(value.at("created"))).value(),
            .seed = std::stoull(text(value.at("seed"))),
            .policy = parse_policy(text(value.at("policy")), "the plan's policy", problems),
            .targets = read_each(value.at("targets"), read_target),
            .previous = read_each(value.at("previous"), read_target),
            .changes = read_each(value.at("changes"), read_change),
            .waves = read_each(value.at("waves"), read_wave),
            .pods = read_each(value.at("pods"), read_pod),
            .current_pods = number(value.at("current_pods")),
            .left_out = read_each(value.at("left_out"), read_left_out),
            .forecast = read_forecast(value.at("forecast")),
            .split_jobs = read_each_if_there(value, "split_jobs", read_split_job),
            .purpose = parse_enum<Purpose>(text(value.at("purpose"))).value(),
            .all_or_nothing = is_set(value, "all_or_nothing")};
  for (const auto& [name, source] : value.at("profiles").as_object()) {
    plan.profiles.emplace(
        name, std::make_shared<Profile>(parse_profile(text(source), "the plan's profile", {}, nullptr, problems)));
  }
  throw_if_errors(problems);
  return plan;
}

std::string digest_of_content(const json::object& content) {
  return sha256(json::serialize(content)).substr(0, 16);
}

}  // namespace

std::string digest_of(const Plan& plan) {
  return digest_of_content(write_content(plan));
}

std::string write_plan(const Plan& plan) {
  json::object written = write_content(plan);
  written["id"] = plan.id;
  return json::serialize(written) + "\n";
}

bool looks_like_plan(std::string_view text) {
  return text.starts_with("{\"format\":") && text.find("\"forecast\":") != std::string_view::npos;
}

Plan read_plan(std::string_view content, const std::string& origin) {
  const auto refuse = [&](std::string_view cause) { return InputError{fmt::format("{} {}", origin, cause)}; };
  json::error_code error;
  json::value value = json::parse(content, error);
  json::object* object = value.if_object();
  if (object == nullptr || !object->contains("id") || !object->contains("format") || !object->at("id").is_string()) {
    throw refuse("is not a plan; make one with `podwave plan RELEASE -o FILE`");
  }
  if (object->at("format") != plan_format) throw refuse("was made by a newer podwave");

  // The digest is of the text as its writer had it, so it holds whatever keys later formats add.
  const std::string id = text(object->at("id"));
  object->stable_erase("id");
  if (digest_of_content(*object) != id) throw refuse("was changed after it was made; plan again");

  Plan plan;
  try {
    plan = read_content(value);
  } catch (const std::exception& cause) {
    throw refuse(fmt::format("is damaged: {}", cause.what()));
  }
  plan.id = id;
  if (const auto flaws = find_flaws(plan); !flaws.empty()) throw refuse("is unsound: " + printable(join(flaws, "; ")));
  return plan;
}

}  // namespace podwave
