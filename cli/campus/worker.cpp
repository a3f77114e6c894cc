#include "cli/campus/worker.hpp"

#include <algorithm>

#include "cli/campus/wire.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

/// In real time: how long the database's socket goes without a look.
constexpr Duration longest_turn = std::chrono::milliseconds{10};

}  // namespace

Worker::Worker(const Fleet& fleet, const db::Membership& member)
    : fleet_(fleet),
      database_(member.location(), fleet),
      board_(member),
      fetcher_(member.location(), fleet),
      world_(make_member_world(fleet, database_.pins(), [&member] { return member.holds(); })),
      executor_(world_->adapters(), *world_, fleet.clock.speed) {}

std::vector<Report> Worker::turn(Instant until) {
  exchange();
  start_those_with_images();
  std::vector<Report> reports = executor_.wait(std::min(until, world_->now() + longest_turn * fleet_.clock.speed));
  std::vector<Report> others;
  for (Report& report : reports) {
    if (!pass_on(report)) others.push_back(std::move(report));
  }
  std::erase_if(ending_, [&](const auto& entry) {
    const bool is_over = !world_->adapters().is_winding_down(entry.second);
    if (is_over) board_.finish(entry.first, {});
    return is_over;
  });
  // This throws if the lease is over, so that no failure for want of it passes for a device's.
  exchange();
  return others;
}

void Worker::exchange() {
  const auto all_news = board_.exchange();
  // First, since an action that is started again has a new job and its old id.
  for (const auto& news : all_news) {
    if (news.is_cancelled) cancel(news.job);
  }
  for (const auto& news : all_news) {
    if (news.is_cancelled) continue;
    if (news.body) begin(news);
    const auto action = actions_.find(news.job);
    if (action == actions_.end() || !news.permit || running_.at(action->second).intent != news.permit) continue;
    running_.at(action->second).intent.reset();
    executor_.proceed(action->second);
  }
}

void Worker::begin(const db::WorkerBoard::News& news) {
  try {
    Action action = wire::decode_action(*news.body, std::bind_front(&Worker::plan_of, this), fleet_);
    if (news.seen_before) action.before = wire::decode_reading(*news.seen_before, fleet_);
    wanting_images_.emplace(news.job, std::move(action));
  } catch (const InputError& mismatch) {
    refuse(news.job, mismatch.what());
  }
}

void Worker::start_those_with_images() {
  std::map<std::filesystem::path, Result<bool, std::string>> answers;
  const auto is_ready = [&](const Image& image) {
    try {
      if (!answers.contains(image.file)) answers.emplace(image.file, fetcher_.is_ready(image));
    } catch (const InputError& failure) {
      answers.emplace(image.file, std::string{failure.what()});
    }
    return answers.at(image.file);
  };
  std::erase_if(wanting_images_, [&](const auto& entry) {
    const auto& [job, action] = entry;
    const auto ready = action.target != nullptr && action.target->image ? is_ready(*action.target->image) : true;
    if (ready && !*ready) return false;
    // What may be under way is followed without its image.
    if (!ready && !action.before) {
      refuse(job, ready.error());
      return true;
    }
    actions_[job] = action.id;
    running_[action.id] = {job};
    executor_.start(action);
    return true;
  });
}

void Worker::cancel(db::JobId job) {
  if (wanting_images_.erase(job) > 0) board_.finish(job, {});
  const auto action = actions_.extract(job);
  if (action.empty()) return;
  running_.erase(action.mapped());
  executor_.cancel(action.mapped());
  ending_.emplace(job, action.mapped());
}

void Worker::refuse(db::JobId job, std::string_view cause) {
  board_.finish(job, wire::encode(Outcome{{}, Failure{Failure::Kind::refused, printable(cause)}}, fleet_));
}

bool Worker::pass_on(Report& report) {
  const auto pass = [&]<class News>(News& news) {
    if constexpr (requires { news.action; }) {
      const auto running = running_.find(news.action);
      if (running == running_.end()) return false;
      const db::JobId job = running->second.job;
      const std::string body = wire::encode(wire::ActionReport{std::move(news)}, fleet_);
      if constexpr (std::same_as<News, Intent>) running->second.intent = board_.ask_to_act(job, body);
      if constexpr (std::same_as<News, Uploaded>) board_.report(job, body);
      if constexpr (std::same_as<News, Outcome>) {
        board_.finish(job, body);
        actions_.erase(job);
        running_.erase(running);
      }
      return true;
    }
    return false;
  };
  return std::visit(pass, report);
}

const Plan& Worker::plan_of(RolloutId rollout) {
  const auto known = plans_.find(rollout);
  if (known != plans_.end()) return known->second;
  return plans_[rollout] = fetcher_.localised(*database_.plan_of(rollout));
}

}  // namespace podwave::cli
