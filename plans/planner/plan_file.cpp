#include "plans/planner/plan_file.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "plans/base/digest.hpp"
#include "plans/base/text.hpp"
#include "plans/loader/load.hpp"
#include "plans/planner/frozen.hpp"
#include "plans/planner/plan_checker.hpp"

namespace podwave {
namespace {

using namespace frozen;

constexpr int plan_format = 1;

std::size_t number(const json::value& value) {
  return value.to_number<std::size_t>();
}

Duration milliseconds(const json::value& value) {
  return Duration{value.to_number<Duration::rep>()};
}

json::object write_change(const Change& change) {
  const auto position = [](std::optional<std::size_t> one) { return one ? json::value(*one) : json::value(); };
  return {{"target", change.target},
          {"found", write_texts(change.found)},
          {"way_back", position(change.way_back)},
          {"stone", position(change.stone)},
          {"leg", change.leg},
          {"keeps_up_with_firmware", change.keeps_up_with_firmware},
          {"dead_end", change.dead_end}};
}

Change read_change(const json::value& value) {
  const auto position = [](const json::value& one) {
    return one.is_null() ? std::nullopt : std::optional{number(one)};
  };
  return {number(value.at("target")),     read_each(value.at("found"), text),
          position(value.at("way_back")), position(value.at("stone")),
          number(value.at("leg")),        is_set(value, "keeps_up_with_firmware"),
          text(value.at("dead_end"))};
}

json::object write_release_file(const ReleaseFile& file) {
  return {{"path", file.path.string()}, {"sha256", file.sha256}};
}

ReleaseFile read_release_file(const json::value& value) {
  return {text(value.at("path")), text(value.at("sha256"))};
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
          read_each(value.at("left_behind"), text),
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
          {"current", write_texts(plan.current)},
          {"left_out", write_each(plan.left_out, write_left_out)},
          {"split_jobs", write_each(plan.split_jobs, write_split_job)},
          {"purpose", name_of(plan.purpose)},
          {"all_or_nothing", plan.all_or_nothing},
          {"rules", plan.rules ? write_each(plan.rules->all, write_rule) : json::array{}},
          {"release_files", write_each(plan.release_files, write_release_file)},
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
            .current = read_each(value.at("current"), text),
            .left_out = read_each(value.at("left_out"), read_left_out),
            .forecast = read_forecast(value.at("forecast")),
            .split_jobs = read_each(value.at("split_jobs"), read_split_job),
            .purpose = parse_enum<Purpose>(text(value.at("purpose"))).value(),
            .all_or_nothing = is_set(value, "all_or_nothing"),
            .release_files = read_each(value.at("release_files"), read_release_file)};
  if (auto rules = read_each(value.at("rules"), read_rule); !rules.empty())
    plan.rules = std::make_shared<const Rules>(Rules{std::move(rules)});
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

std::string write_outline(const Plan& plan) {
  Plan outline{.site = plan.site,
               .release = plan.release,
               .author = plan.author,
               .created = plan.created,
               .policy = plan.policy,
               .waves = plan.waves,
               .forecast = plan.forecast,
               .purpose = plan.purpose};
  outline.pods.reserve(plan.pods.size());
  for (const PlannedPod& pod : plan.pods) {
    outline.pods.push_back(
        {.name = pod.name, .platform = pod.platform, .wave = pod.wave, .gpus = pod.gpus, .is_partial = pod.is_partial});
  }
  return json::serialize(write_content(outline));
}

Plan read_outline(std::string_view text) {
  return read_content(json::parse(text));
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
  if (object->at("format") != plan_format) throw refuse("was made by a newer podwave; use that one, or plan again");

  // The digest is of the text as its writer had it, so it holds whatever keys later formats add.
  const std::string id = text(object->at("id"));
  object->stable_erase("id");
  if (digest_of_content(*object) != id) throw refuse("was changed after it was made; plan again");

  Plan plan;
  try {
    plan = read_content(value);
  } catch (const std::exception& cause) {
    throw refuse(fmt::format("is damaged: {}; plan again", cause.what()));
  }
  plan.id = id;
  if (const auto flaws = find_flaws(plan); !flaws.empty()) throw refuse("is unsound: " + printable(join(flaws, "; ")));
  return plan;
}

}  // namespace podwave
