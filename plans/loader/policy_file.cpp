#include <set>

#include <fmt/core.h>

#include "plans/loader/document.hpp"

namespace podwave {
namespace loader {
namespace {

constexpr std::size_t everything = 10000;

WaveRule read_wave(const Fields& fields) {
  fields.require_either("pods", "up_to");
  if (fields["up_to"] && !fields["pods"]) fields["per"].refuse("`per` goes only with `pods`; remove it");
  return {.name = fields.required("name").name().value_or(""),
          .pods = fields["pods"].whole(1, 1'000'000),
          .per_platform = fields["per"].one_of(words("platform")).has_value(),
          .up_to = fields["up_to"].share(),
          .bake = fields["bake"].duration().value_or(Duration{})};
}

std::vector<WaveRule> read_waves(const Value& list) {
  constexpr std::string_view must_end = "the last wave must have `up_to: 100%`, or some pods would be in no wave";
  if (list.is_empty(Node::Kind::list)) list.error(must_end);
  std::vector<WaveRule> waves;
  std::set<std::string> names;
  std::size_t reached = 0;
  const auto items = list.list();
  for (const Value& item : items) {
    const Fields fields = item.fields(words("name", "pods", "per", "up_to", "bake"));
    const WaveRule& wave = waves.emplace_back(read_wave(fields));
    if (!wave.name.empty() && !names.insert(wave.name).second) {
      fields["name"].error(fmt::format("there is already a wave named `{}`; rename one of them", wave.name));
    }
    const bool is_last = &item == &items.back();
    if (!wave.up_to) {
      if (is_last && wave.pods && !fields["up_to"]) item.error(must_end);
      continue;
    }
    if (wave.up_to->basis_points <= reached) {
      fields["up_to"].error("`up_to` counts the earlier waves too, so it must rise from wave to wave");
    } else if (is_last && wave.up_to->basis_points != everything) {
      fields["up_to"].error(must_end);
    }
    reached = wave.up_to->basis_points;
  }
  return waves;
}

void read_gates(const Fields& gates, Policy& policy) {
  const auto read_on_fail = [](const Fields& gate, OnFail& on_fail) {
    on_fail = gate["on_fail"].choice<OnFail>().value_or(on_fail);
  };
  read_on_fail(gates["health"].fields(words("on_fail")), policy.on_health_fail);
  read_on_fail(gates["links"].fields(words("on_fail")), policy.on_links_fail);
  const Fields stress = gates["stress"].fields(words("sustained", "on_fail"));
  read_on_fail(stress, policy.on_stress_fail);
  policy.sustained_stress = stress["sustained"].positive_duration().value_or(policy.sustained_stress);
}

Policy read_policy(Document& document) {
  Policy policy;
  policy.source = document.text();
  const Fields root = document.root().fields(words("format", "waves", "limits", "staging", "pod", "gates"));
  if (root["waves"]) policy.waves = read_waves(root["waves"]);

  const Fields limits = root["limits"].fields(words("out_of_service", "failed_pods"));
  policy.out_of_service.limit = limits["out_of_service"].limit(1).value_or(policy.out_of_service.limit);
  policy.failed_pods = limits["failed_pods"].limit(0).value_or(policy.failed_pods);

  policy.staging = root["staging"].choice<Staging>().value_or(policy.staging);
  const Fields pod = root["pod"].fields(words("min_healthy_gpus"));
  policy.min_healthy_gpus = pod["min_healthy_gpus"].share().value_or(policy.min_healthy_gpus);
  read_gates(root["gates"].fields(words("health", "links", "stress")), policy);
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
