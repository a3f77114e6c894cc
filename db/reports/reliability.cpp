#include "db/reports/reliability.hpp"

#include <algorithm>

#include <boost/icl/interval_set.hpp>

#include "orchestrator/gates/interruption_tally.hpp"

namespace podwave::db {
namespace {

/// Of milliseconds since 1970.
using Times = boost::icl::interval_set<Duration::rep>;

Times::interval_type between(Instant from, Instant until) {
  return Times::interval_type::right_open(from.time_since_epoch().count(),
                                          std::max(from, until).time_since_epoch().count());
}

double hours_in(const Times& times) {
  return to_seconds(Duration{boost::icl::length(times)}) / 3600;
}

/// A time in which a pod was on one release.
struct Tenancy {
  Instant from = Instant::min();
  Instant until = Instant::max();
  /// The rollout that gave it. Null for what the pod was found with.
  const RolloutEntry* rollout = nullptr;
  Tally tally;
};

struct Course {
  /// Oldest first, and never empty.
  std::vector<Tenancy> tenancies{1};
  Times out;
  std::optional<Instant> out_since;
  bool is_draining = false;
  /// When it was in service and watched.
  Times at_risk;

  void move_to(const RolloutEntry* rollout, Instant at) {
    tenancies.back().until = at;
    tenancies.push_back({.from = at, .rollout = rollout});
  }

  void follow(const RolloutEntry& rollout, PodState state, Instant at) {
    // A pod that is updated under jobs goes on serving.
    const bool was_draining = std::exchange(is_draining, state == PodState::draining);
    if ((state == PodState::updating && was_draining) || state == PodState::rolling_back) {
      out_since = out_since.value_or(at);
    } else if (out_since) {
      out += between(*std::exchange(out_since, std::nullopt), at + settling_time);
    }
    const bool has_it = tenancies.back().rollout == &rollout;
    if (!has_it && (state == PodState::updated || state == PodState::current)) move_to(&rollout, at);
    if (has_it && state == PodState::rolled_back) move_to((tenancies.end() - 2)->rollout, at);
  }
};
using Courses = std::map<std::string, Course, std::less<>>;

void follow_rollouts(History& history, Courses& courses) {
  auto rows = history.connection().query(
      "SELECT pod, rollout, outcome, at FROM events INDEXED BY headlines WHERE kind = 'pod' AND outcome != '' "
      "AND kind != 'intent' AND kind != 'step' AND kind != 'verdict' AND kind != 'seen' ORDER BY id");
  RolloutId id;
  PodState state{};
  Instant at;
  for (std::string pod; rows.next(pod, id, state, at);) {
    const RolloutEntry* rollout = history.find(id);
    // The others are about hardware in quarantine, which is out for as long as that lasts.
    if (rollout != nullptr && (rollout->purpose < Purpose::repair || rollout->purpose == Purpose::adoption))
      courses[pod].follow(*rollout, state, at);
  }
}

/// By when they were noted: a watch says nothing of a pod that the fleet did not have by then.
std::map<Instant, Times> read_watches(Connection& connection) {
  std::map<Instant, Times> watches;
  auto rows = connection.query("SELECT since, until, noted_at FROM watches");
  for (Instant since, until, noted; rows.next(since, until, noted);)
    watches[noted] += between(since, until + Duration{1});
  for (auto later = watches.rbegin(); later != watches.rend() && std::next(later) != watches.rend(); ++later)
    std::next(later)->second += later->second;
  return watches;
}

void follow_absences(Connection& connection, Courses& courses) {
  auto rows = connection.query("SELECT pod, since, until FROM absences");
  std::optional<Instant> since;
  std::optional<Instant> until;
  for (std::string pod; rows.next(pod, since, until);)
    courses[pod].out += between(since.value_or(Instant::min()), until.value_or(Instant::max()));
}

struct DeviceOut {
  std::string pod;
  double gpus = 0;
  Times times;
};

/// Takes whole pods out, and returns the devices that were out alone.
std::map<std::string, DeviceOut> follow_quarantines(Connection& connection, Courses& courses) {
  std::map<std::string, DeviceOut> devices;
  auto rows = connection.query(
      "SELECT quarantines.pod, coalesce(device, ''), coalesce(gpus, 0), since, lifted_at FROM quarantines "
      "LEFT JOIN devices ON name = device AND devices.pod = quarantines.pod");
  double gpus = 0;
  Instant since;
  std::optional<Instant> lifted;
  for (std::string pod, device; rows.next(pod, device, gpus, since, lifted);) {
    Times& out = device.empty() ? courses[pod].out : devices.try_emplace(device, pod, gpus).first->second.times;
    out += between(since, lifted ? *lifted + settling_time : Instant::max());
  }
  return devices;
}

void add_gpu_hours(Course& course, const Times& times, double gpus) {
  for (Tenancy& tenancy : course.tenancies)
    tenancy.tally.gpu_hours += gpus * hours_in(times & between(tenancy.from, tenancy.until));
}

void count_incidents(Connection& connection, Courses& courses, const std::map<std::string, DeviceOut>& devices) {
  std::map<std::string, Instant> latest_by_pod;
  std::map<std::string, Instant> latest_by_job;
  const auto goes_on = [](std::map<std::string, Instant>& latest, const std::string& key, Instant at) {
    const auto [last, is_first] = latest.try_emplace(key, at);
    return !is_first && at - std::exchange(last->second, at) <= incident_length;
  };
  auto rows = connection.query("SELECT at, device, pod, job FROM interruption_log ORDER BY at");
  Instant at;
  for (std::string device, pod, job; rows.next(at, device, pod, job);) {
    const Duration::rep moment = at.time_since_epoch().count();
    Course& course = courses[pod];
    const auto out = devices.find(device);
    if (!contains(course.at_risk, moment) || (out != devices.end() && contains(out->second.times, moment))) continue;
    const bool is_same_pod = goes_on(latest_by_pod, pod, at);
    const bool is_same_job = !job.empty() && goes_on(latest_by_job, job, at);
    if (is_same_pod || is_same_job) continue;
    ++std::ranges::find_if(course.tenancies, [&](const Tenancy& one) { return at < one.until; })->tally.interruptions;
  }
}

void add(Tally& sum, const Tally& part) {
  sum.interruptions += part.interruptions;
  sum.gpu_hours += part.gpu_hours;
}

Reliability sum_up(const Courses& courses, RolloutId rollout) {
  Reliability sums;
  std::map<std::optional<RolloutId>, std::pair<std::string, Tally>> by_rollout;
  for (const auto& [pod, course] : courses) {
    const auto is_of_it = [&](const Tenancy& one) { return one.rollout != nullptr && one.rollout->id == rollout; };
    const auto first = std::ranges::find_if(course.tenancies, is_of_it);
    if (first != course.tenancies.end()) add(sums.before, (first - 1)->tally);
    for (const Tenancy& tenancy : course.tenancies) {
      if (is_of_it(tenancy)) add(sums.after, tenancy.tally);
      const RolloutEntry* giver = tenancy.rollout;
      auto& [release, tally] = by_rollout[giver != nullptr ? std::optional{giver->id} : std::nullopt];
      if (giver != nullptr) release = giver->release;
      add(tally, tenancy.tally);
    }
  }
  for (const auto& [id, part] : by_rollout) {
    if (part.second.gpu_hours <= 0) continue;
    const auto known = std::ranges::find(sums.by_release, part.first, &std::pair<std::string, Tally>::first);
    known == sums.by_release.end() ? sums.by_release.push_back(part) : add(known->second, part.second);
  }
  return sums;
}

}  // namespace

Reliability find_reliability(History& history, RolloutId rollout) {
  const auto watches = read_watches(history.connection());
  if (watches.empty()) return {};
  Courses courses;
  follow_rollouts(history, courses);
  follow_absences(history.connection(), courses);
  const auto devices = follow_quarantines(history.connection(), courses);
  for (const auto& [name, pod] : history.pods()) {
    const auto watched = watches.lower_bound(pod.listed);
    if (watched == watches.end()) continue;
    Course& course = courses[name];
    for (const auto& gone : {course.out_since, pod.dropped}) {
      if (gone) course.out += between(*gone, Instant::max());
    }
    course.at_risk = watched->second - course.out;
    add_gpu_hours(course, course.at_risk, static_cast<double>(pod.gpus));
  }
  for (const auto& [name, device] : devices) {
    Course& course = courses[device.pod];
    add_gpu_hours(course, course.at_risk & device.times, -device.gpus);
  }
  count_incidents(history.connection(), courses, devices);
  return sum_up(courses, rollout);
}

}  // namespace podwave::db
