#include "cli/render/plan_rules_view.hpp"

#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/render/gate_rules_view.hpp"
#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/text.hpp"
#include "plans/domains.hpp"
#include "plans/weekdays.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;
using Sentences = std::vector<std::string>;

std::string format_rate(Bandwidth rate) {
  const double megabits = rate.bits_per_second / 1e6;
  return megabits < 1000 ? fmt::format("{:g} Mbit/s", megabits) : fmt::format("{:g} Gbit/s", megabits / 1000);
}

std::string format_time_of_day(std::chrono::minutes time) {
  return fmt::format("{:02}:{:02}", time.count() / 60, time.count() % 60);
}

std::vector<std::string> days_of(const Window& window) {
  std::vector<std::string> days;
  for (std::size_t day = 0; day < window.days.size(); ++day) {
    if (window.days[day]) days.emplace_back(day_names.at(day));
  }
  return days;
}

std::string allowance(const Domain& domain, const DownLimit& rule) {
  const std::string pods = fmt::format("{} of {}", with_commas(std::min(domain.most_pods, domain.pods.size())),
                                       count_of(domain.pods.size(), "pod"));
  return rule.of_gpus ? fmt::format("{} and {}", pods, count_of(domain.most_gpus, "GPU")) : pods;
}

void add_limits(const Policy& policy, const Fleet& fleet, Sentences& rules) {
  const auto domains = domains_of(fleet, policy);
  const Domain& site = domains.front();
  rules.push_back(fmt::format("At most {} of the site's {} out of service at once{}.",
                              with_commas(std::min(site.most_pods, site.pods.size())),
                              count_of(site.pods.size(), "pod"),
                              policy.out_of_service.of_gpus ? ", and " + count_of(site.most_gpus, "GPU") : ""));
  for (const auto& [key, rule] : policy.per_label) {
    std::map<std::string, std::vector<std::string>> values_by_allowance;
    for (const Domain& domain : domains) {
      if (!domain.name.starts_with(key + "=")) continue;
      values_by_allowance[allowance(domain, rule)].push_back(domain.name.substr(key.size() + 1));
    }
    for (const auto& [most, values] : values_by_allowance) {
      rules.push_back(
          fmt::format("At most {} in {}{} {}.", most, values.size() > 1 ? "each of " : "", key, brief_names(values)));
    }
  }
}

void add_uploads(const Policy& policy, Sentences& rules) {
  if (policy.upload) rules.push_back(fmt::format("Uploads take at most {} in all.", format_rate(*policy.upload)));
  for (const auto& [key, rate] : policy.upload_per_label) {
    rules.push_back(fmt::format("Uploads take at most {} for each {}.", format_rate(rate), key));
  }
}

void add_calendar(const Plan& plan, Sentences& rules) {
  const Calendar& calendar = plan.policy.calendar;
  if (!calendar.windows.empty()) rules.emplace_back("A pod starts only if its forecast fits within these windows:");
  for (const Window& window : calendar.windows) {
    rules.push_back(fmt::format("  {} from {} to {}{}, {} time",
                                window.days.all() ? "every day" : join(days_of(window)),
                                format_time_of_day(window.from), format_time_of_day(window.to),
                                window.to > window.from ? "" : " the next day", window.zone));
  }
  for (const Freeze& freeze : calendar.freezes) {
    if (freeze.to <= plan.created) continue;
    rules.push_back(fmt::format("No pod is taken in the freeze \"{}\", from {} to {}.", freeze.name,
                                format_instant(freeze.from), format_instant(freeze.to)));
  }
}

void add_jobs(const Policy& policy, Sentences& rules) {
  constexpr auto orders = words("Idle pods go first, then those whose jobs end soonest.",
                                "Pods go in the fleet file's order, whatever jobs they run.");
  constexpr auto consequences = words("its jobs are evicted", "the pod is skipped", "the rollout pauses");
  rules.emplace_back(orders.at(static_cast<std::size_t>(policy.order)));
  rules.push_back(fmt::format("A drain waits up to {} for a pod's jobs to end; then {}.",
                              format_duration(policy.drain.deadline),
                              consequences.at(static_cast<std::size_t>(policy.drain.then))));
}

json::object limit_json(const DownLimit& rule) {
  json::object written;
  if (rule.limit.share) written[rule.of_gpus ? "percent_of_gpus" : "percent_of_pods"] = percent(*rule.limit.share);
  if (rule.limit.count) written["max_pods"] = *rule.limit.count;
  return written;
}

json::object limits_json(const Policy& policy) {
  json::object per_label;
  for (const auto& [key, rule] : policy.per_label) per_label[key] = limit_json(rule);
  json::object upload_per_label;
  for (const auto& [key, rate] : policy.upload_per_label) upload_per_label[key] = rate.bits_per_second;
  json::object stress_per_label;
  for (const auto& [key, power] : policy.stress_power_per_label) stress_per_label[key] = power.watts;
  const auto watts = [](std::optional<Power> power) { return power ? json::value(power->watts) : json::value(); };
  return {{"out_of_service", limit_json(policy.out_of_service)},
          {"per_label", std::move(per_label)},
          {"failed_pods", limit_json({policy.failed_pods})},
          {"upload_bits_per_s", policy.upload ? json::value(policy.upload->bits_per_second) : json::value()},
          {"upload_bits_per_s_per_label", std::move(upload_per_label)},
          {"ramp_watts_per_min", watts(policy.ramp)},
          {"stress_watts", watts(policy.stress_power)},
          {"stress_watts_per_label", std::move(stress_per_label)}};
}

}  // namespace

Lines describe_rules(const Plan& plan, const Fleet& fleet) {
  const Policy& policy = plan.policy;
  Sentences rules;
  if (plan.takes_serving_pods()) add_limits(policy, fleet, rules);
  if (!plan.only_validates()) add_uploads(policy, rules);
  if (plan.keeps_calendar()) add_calendar(plan, rules);
  if (plan.takes_serving_pods()) add_jobs(policy, rules);
  if (plan.is_update()) {
    rules.emplace_back(policy.staging == Staging::under_jobs
                           ? "Images are staged while jobs run; all else waits for the drain."
                           : "Nothing is sent to a pod until it is drained and empty.");
  }
  if (!std::ranges::all_of(plan.pods, &PlannedPod::is_partial))
    rules.push_back(
        fmt::format("A pod returns when {}% of its GPUs have passed every gate.", percent(policy.min_healthy_gpus)));
  std::ranges::move(describe_stress(policy), std::back_inserter(rules));
  if (plan.is_update()) std::ranges::move(describe_gates(plan), std::back_inserter(rules));

  Lines lines{{}, {"Rules:", Tone::strong}};
  for (const std::string& rule : rules) lines.push_back({"  " + rule});
  return lines;
}

json::object rules_json(const Policy& policy) {
  json::array windows;
  for (const Window& window : policy.calendar.windows) {
    const auto days = days_of(window);
    windows.push_back(json::object{{"days", texts_json(days)},
                                   {"from", format_time_of_day(window.from)},
                                   {"to", format_time_of_day(window.to)},
                                   {"zone", window.zone}});
  }
  json::array freezes;
  for (const Freeze& freeze : policy.calendar.freezes) {
    freezes.push_back(
        json::object{{"name", freeze.name}, {"from", format_instant(freeze.from)}, {"to", format_instant(freeze.to)}});
  }
  const json::object drain{{"deadline_s", whole_seconds(policy.drain.deadline)}, {"then", name_of(policy.drain.then)}};
  return {{"limits", limits_json(policy)},  {"windows", std::move(windows)},
          {"freezes", std::move(freezes)},  {"drain", drain},
          {"order", name_of(policy.order)}, {"unreachable", name_of(policy.unreachable)},
          {"gates", gates_json(policy)},    {"rollback", name_of(policy.rollback)}};
}

}  // namespace podwave::cli
