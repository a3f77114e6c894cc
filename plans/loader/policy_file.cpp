#include <set>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/addresses.hpp"
#include "plans/loader/document.hpp"
#include "plans/loader/label_keys.hpp"
#include "plans/loader/policy_calendar.hpp"
#include "plans/loader/policy_gates.hpp"

namespace podwave {
namespace loader {
namespace {

std::optional<Selector> read_selector(const Value& value) {
  if (!value) return std::nullopt;
  if (value.is_empty(Node::Kind::map))
    value.error(fmt::format("`{}` needs a `pod`, `platform` or `label`", value.key()));
  const Fields fields = value.fields(words("pod", "platform", "label"));
  Selector selector;
  for (const Value& item : fields["pod"].one_or_more()) {
    if (!read_ranges(item).empty()) selector.pods.push_back(*item.text());
  }
  for (const Value& item : fields["platform"].one_or_more()) selector.platforms.push_back(item.name().value_or(""));
  constexpr std::string_view label_form = "a label is written as KEY=VALUE, such as building=b1";
  if (fields["label"].is(Node::Kind::map)) {
    fields["label"].error(label_form);
    return selector;
  }
  for (const Value& item : fields["label"].one_or_more()) {
    const auto label = item.text();
    if (!label) continue;
    if (!matches_pattern("*=*", *label) || label->starts_with('=') || label->ends_with('=')) item.error(label_form);
    selector.labels.push_back(*label);
  }
  return selector;
}

WaveRule read_wave(const Fields& fields) {
  if (!fields["select"] || fields["pods"]) fields.require_either("pods", "up_to");
  if (!fields["pods"] && (fields["up_to"] || fields["select"])) {
    fields["per"].refuse("`per` goes only with `pods`; remove it");
  }
  return {.name = fields.required("name").name().value_or(""),
          .pods = fields["pods"].whole(1, 1'000'000),
          .per_platform = fields["per"].one_of(words("platform")).has_value(),
          .up_to = fields["up_to"].share(),
          .bake = fields["bake"].duration().value_or(Duration{}),
          .approval = fields["approval"].choice<Approval>().value_or(Approval::none),
          .select = read_selector(fields["select"]),
          .bake_gpu_hours = fields["bake_gpu_hours"].positive_number().value_or(0)};
}

std::vector<WaveRule> read_waves(const Value& list) {
  constexpr std::string_view must_end = "the last wave must have `up_to: 100%`, or some pods would be in no wave";
  if (list.is_empty(Node::Kind::list)) list.error(must_end);
  std::vector<WaveRule> waves;
  std::set<std::string> names;
  std::size_t reached = 0;
  const auto items = list.list();
  for (const Value& item : items) {
    const Fields fields =
        item.fields(words("name", "pods", "per", "up_to", "bake", "bake_gpu_hours", "approval", "select"));
    const WaveRule& wave = waves.emplace_back(read_wave(fields));
    if (wave.name == holdback_wave) {
      fields["name"].error(
          "the name `holdback` is kept for the wave that `gates.interruptions.holdback` adds; choose another");
    } else if (!wave.name.empty() && !names.insert(wave.name).second) {
      fields["name"].error(fmt::format("there is already a wave named `{}`; rename one of them", wave.name));
    }
    const bool is_last = &item == &items.back();
    if (is_last && wave.select) {
      fields["select"].key_error(
          "the last wave takes all pods that are left, so it has no `select`; add {name: rest, up_to: 100%} after it");
      continue;
    }
    if (!wave.up_to) {
      if (is_last && wave.pods && !fields["up_to"]) item.error(must_end);
      continue;
    }
    if (wave.up_to->basis_points <= reached) {
      fields["up_to"].error("`up_to` counts the earlier waves too, so it must rise from wave to wave");
    } else if (is_last && wave.up_to->basis_points != hundred_percent.basis_points) {
      fields["up_to"].error(must_end);
    }
    // With `select`, a wave may fall short of its share.
    if (!wave.select) reached = wave.up_to->basis_points;
  }
  return waves;
}

template <class Item>
std::map<std::string, Item> read_per_label(const Value& value, std::optional<Item> (Value::*read)() const) {
  std::map<std::string, Item> by_key;
  for (const Value& entry : value.entries()) {
    check_label_key(entry.key(), entry.node().key_at, entry.source());
    if (const auto item = (entry.*read)()) by_key.emplace(entry.key(), *item);
  }
  return by_key;
}

void read_limits(const Value& value, Policy& policy) {
  const Fields limits = value.fields(words("out_of_service", "per_label", "failed_pods", "upload", "upload_per_label",
                                           "ramp", "stress_power", "stress_power_per_label"));
  policy.out_of_service = limits["out_of_service"].down_limit().value_or(policy.out_of_service);
  policy.per_label = read_per_label(limits["per_label"], &Value::down_limit);
  policy.failed_pods = limits["failed_pods"].limit(0).value_or(policy.failed_pods);
  policy.upload = limits["upload"].bandwidth();
  policy.upload_per_label = read_per_label(limits["upload_per_label"], &Value::bandwidth);
  policy.ramp = limits["ramp"].power_per_minute();
  policy.stress_power = limits["stress_power"].power();
  policy.stress_power_per_label = read_per_label(limits["stress_power_per_label"], &Value::power);
}

Ban read_ban(const Value& item) {
  const Fields fields = item.fields(words("component", "versions", "platform", "because"));
  Ban ban{.platform = lower_case(fields["platform"].name().value_or("")),
          .component = lower_case(fields.required("component").name().value_or("")),
          .because = fields["because"].text().value_or("")};
  for (const Value& version : fields.required("versions").one_or_more()) {
    if (auto text = version.text()) ban.versions.push_back(std::move(*text));
  }
  return ban;
}

Policy read_policy(Document& document) {
  document.expect(FileKind::policy);
  Policy policy;
  policy.source = document.text();
  const Fields root =
      document.root().fields(words("format", "waves", "limits", "staging", "pod", "gates", "drain", "order",
                                   "unreachable", "exclude", "windows", "freezes", "rollback", "banned"));
  if (root["waves"]) policy.waves = read_waves(root["waves"]);
  read_limits(root["limits"], policy);

  const Fields drain = root["drain"].fields(words("deadline", "then"));
  policy.drain = {drain["deadline"].duration().value_or(policy.drain.deadline),
                  drain["then"].choice<DrainRule::Then>().value_or(policy.drain.then)};
  policy.order = root["order"].choice<Order>().value_or(policy.order);
  policy.unreachable = root["unreachable"].choice<Unreachable>().value_or(policy.unreachable);
  policy.exclude = read_selector(root["exclude"]);
  policy.calendar = read_calendar(root["windows"], root["freezes"]);

  policy.staging = root["staging"].choice<Staging>().value_or(policy.staging);
  const Fields pod = root["pod"].fields(words("min_healthy_gpus", "update_under_jobs"));
  for (const Value& item : pod["update_under_jobs"].items()) {
    if (auto component = item.name()) policy.update_under_jobs.push_back(std::move(*component));
  }
  policy.min_healthy_gpus = pod["min_healthy_gpus"].share().value_or(policy.min_healthy_gpus);
  read_gates(root["gates"], policy);
  policy.rollback = root["rollback"].choice<RollbackScope>().value_or(policy.rollback);
  for (const Value& item : root["banned"].list()) policy.banned.push_back(read_ban(item));
  return policy;
}

}  // namespace
}  // namespace loader

Policy load_policy(const std::filesystem::path& file, Problems& problems) {
  loader::Document document{file, problems};
  return loader::read_policy(document);
}

Policy parse_policy(std::string_view text, const std::string& file_name, Problems& problems) {
  loader::Document document{text, file_name, problems};
  return loader::read_policy(document);
}

}  // namespace podwave
