#include "tests/orchestrator/gated_rollout.hpp"

#include <algorithm>

namespace podwave::test {
namespace {

SampleSite with_queries(SampleSite site, const std::vector<std::string>& queries) {
  const auto query = [&](const std::string& name) { return std::ranges::count(queries, name) > 0 ? name : ""; };
  site.fleet.prometheus =
      Prometheus{.interruptions = query("interruptions"), .busy = query("busy"), .performance = query("performance")};
  return site;
}

template <class Items, class Match>
const auto& first_of(const Items& items, Match matches) {
  return items.at(static_cast<std::size_t>(std::ranges::find_if(items, matches) - items.begin()));
}

}  // namespace

GatedRollout::GatedRollout(SampleSite sample, const std::vector<std::string>& queries, Manner manner)
    : site(with_queries(std::move(sample), queries)), plan(site.plan()), id(world.submit(plan, manner)) {
  world.devices.answer = [this](const Inquiry& inquiry) { return answer(inquiry); };
}

Finding GatedRollout::answer(const Inquiry& inquiry) {
  asked.push_back(inquiry);
  if (const auto* call = std::get_if<ProgramCall>(&inquiry.question)) return answers.at(call->words.front())();
  if (const auto* current = std::get_if<CurrentValues>(&inquiry.question)) return answers.at(current->query)();
  const auto& past = std::get<PastValues>(inquiry.question);
  if (answers.contains(past.query)) return answers.at(past.query)();
  Finding finding;
  for (const Interruption& event : events) {
    if (event.at < past.since || event.at > now()) continue;
    finding.series.push_back({{{"job_id", event.job}},
                              event.device,
                              site.fleet[event.device].pod,
                              {{event.at - std::chrono::seconds{30}, 0}, {event.at, 1}}});
  }
  return finding;
}

bool GatedRollout::runs_release(PodId which) const {
  return world.devices.versions(site.fleet[which].name + "-*") == std::set<std::string>{"2"};
}

Verdict GatedRollout::verdict(Gate gate) const {
  return first_of(record().standings, [&](const Standing& standing) { return standing.gate == gate; }).verdict;
}

double GatedRollout::figure(Gate gate, std::string_view name) const {
  return first_of(verdict(gate).figures, [&](const Figure& each) { return each.name == name; }).value;
}

Hold GatedRollout::hold() const {
  return Engine{site.fleet, world.open().load()}.hold(id, now()).value();
}

std::string GatedRollout::history() const {
  std::string text;
  for (const auto& entry : world.open().journal().headlines(id)) text += entry.text + "\n";
  return text;
}

void GatedRollout::run_into_bake(std::size_t wave, Duration time) {
  db::Database database = world.open();
  world.run_until([&] {
    const auto rollout = database.rollout(id);
    return rollout && rollout->record.wave == wave && rollout->record.bake_ends;
  });
  world.run_for(time);
}

void GatedRollout::take_back_and_retry(std::size_t pods) {
  std::vector<PodId> named;
  named.reserve(pods);
  for (std::size_t position = 0; position < pods; ++position) named.push_back(pod(position));
  world.ask(id, Recall{named});
  world.finish();
  world.ask(id, Steer{Steer::Verb::retry, named});
}

Finding GatedRollout::by_pod(const std::function<std::optional<double>(PodId)>& value) const {
  Finding finding;
  for (std::size_t index = 0; index < site.fleet.pods().size(); ++index) {
    if (const auto found = value(PodId{index}))
      finding.series.push_back({.pod = PodId{index}, .samples = {{now(), *found}}});
  }
  return finding;
}

Finding GatedRollout::by_node(const std::function<std::optional<double>(DeviceId)>& value) const {
  Finding finding;
  for (std::size_t index = 0; index < site.fleet.devices().size(); ++index) {
    const DeviceId device{index};
    if (const auto found = site.fleet[device].gpus > 0 ? value(device) : std::nullopt)
      finding.series.push_back({.device = device, .pod = site.fleet[device].pod, .samples = {{now(), *found}}});
  }
  return finding;
}

}  // namespace podwave::test
