// relay PODS POLICY [URL]. Runs a rollout of GB300 racks on the model. Without a database it prints how many actions
// there were, over how many seconds of site time, and how many in the busiest ten minutes. With one, every decision is
// committed there, and every action, intent, permit and outcome passes through it between a leader and four workers. It
// then prints the actions and the real seconds. See scripts/benchmarks/postgresql.
#include <algorithm>
#include <deque>

#include <fmt/core.h>

#include "cli/campus/wire.hpp"
#include "db/campus/work_board.hpp"
#include "db/database.hpp"
#include "db/postgres/schema.hpp"
#include "db/site_lock.hpp"
#include "orchestrator/controller.hpp"
#include "tests/model/model_executor.hpp"
#include "tests/orchestrator/sample_site.hpp"

namespace podwave::bench {
namespace {

using namespace std::chrono_literals;
namespace wire = cli::wire;

constexpr std::size_t million_gpus = 14'000;

/// Its commits are as large as those of a million GPUs, which gather the news of 250 ms.
class CountingModel : public ModelExecutor {
 public:
  explicit CountingModel(const test::SampleSite& site)
      : ModelExecutor(site.fleet, site.observations, 0.1, 1),
        linger_(250ms * million_gpus / site.fleet.pods().size()) {}

  void start(Action action) override {
    ++actions;
    ++by_ten_minutes[now().time_since_epoch() / 10min];
    ModelExecutor::start(std::move(action));
  }

  std::vector<Report> wait(Instant until) override {
    std::vector<Report> reports = ModelExecutor::wait(until);
    const Instant end = std::min(until, now() + linger_);
    while (now() < end) std::ranges::move(ModelExecutor::wait(end), std::back_inserter(reports));
    return reports;
  }

  std::size_t actions = 0;
  std::map<std::int64_t, std::size_t> by_ten_minutes;

 private:
  Duration linger_;
};

/// Both ends of the board in one thread, so that none works while another waits for the server.
class Relay : public Executor {
 public:
  Relay(const Fleet& fleet, db::Database& database, RolloutId rollout, const db::Membership& leader, Executor& devices)
      : fleet_(fleet), rollout_(rollout), plan_(database.plan_of(rollout)), leader_(leader), devices_(devices) {
    for (std::size_t building = 0; building < buildings; ++building) {
      members_.emplace_back(leader.location(), std::to_string(building)).try_join();
      workers_.emplace_back(members_.back());
    }
  }

  void start(Action action) override {
    db::Job& job =
        jobs_[action.id] = {.pod = fleet_[action.pod].name, .area = std::to_string(action.pod.index() % buildings)};
    leader_.start(job, wire::encode(action, rollout_, *plan_, fleet_));
    actions_[job.id] = action.id;
    ++unheard_;
  }
  void proceed(ActionId action) override {
    const auto intent = intents_.extract(action);
    leader_.permit(jobs_.at(action), intent.mapped().first, wire::encode(intent.mapped().second, fleet_));
    ++unheard_;
  }
  void cancel(ActionId /*action*/) override { throw std::logic_error{"nothing goes wrong in the model"}; }
  void read_workload() override { devices_.read_workload(); }
  void inquire(Inquiry inquiry) override { devices_.inquire(std::move(inquiry)); }
  void notify(const Notice& /*notice*/) override {}

  std::vector<Report> wait(Instant until) override {
    leader_.exchange();
    while (unheard_ > 0) std::ranges::for_each(workers_, [this](db::WorkerBoard& worker) { take_orders(worker); });
    std::vector<Report> reports;
    std::size_t told = 0;
    for (Report& report : devices_.wait(until)) {
      if (std::visit([this](const auto& news) { return tell(news); }, report)) {
        ++told;
      } else {
        reports.push_back(std::move(report));
      }
    }
    for (db::WorkerBoard& worker : workers_) take_orders(worker);
    while (told > 0) {
      for (const auto& report : leader_.exchange()) {
        wire::ActionReport news = wire::decode_report(report.body, fleet_);
        if (const auto* intent = std::get_if<Intent>(&news))
          intents_[intent->action] = {*report.intent, intent->before};
        std::visit([&](auto& held) { reports.emplace_back(std::move(held)); }, news);
        --told;
      }
    }
    return reports;
  }

 private:
  static constexpr std::size_t buildings = 4;

  void take_orders(db::WorkerBoard& worker) {
    for (const auto& news : worker.exchange()) {
      --unheard_;
      if (!news.body) devices_.proceed(actions_.at(news.job));
      if (news.body)
        devices_.start(wire::decode_action(
            *news.body, [this](RolloutId) -> const Plan& { return *plan_; }, fleet_));
    }
  }

  template <class News>
  bool tell(const News& news) {
    if constexpr (requires { news.action; }) {
      const db::Job& job = jobs_.at(news.action);
      db::WorkerBoard& worker = workers_[std::stoul(job.area)];
      const std::string body = wire::encode(wire::ActionReport{news}, fleet_);
      if constexpr (std::same_as<News, Intent>) worker.ask_to_act(job.id, body);
      if constexpr (std::same_as<News, Uploaded>) worker.report(job.id, body);
      if constexpr (std::same_as<News, Outcome>) worker.finish(job.id, body);
      return true;
    }
    return false;
  }

  const Fleet& fleet_;
  RolloutId rollout_;
  std::shared_ptr<const Plan> plan_;
  db::LeaderBoard leader_;
  Executor& devices_;
  std::deque<db::Membership> members_;
  std::deque<db::WorkerBoard> workers_;
  std::map<ActionId, db::Job> jobs_;
  std::map<db::JobId, ActionId> actions_;
  std::map<ActionId, std::pair<db::IntentId, Reading>> intents_;
  std::size_t unheard_ = 0;
};

class Forgetful : public Store {
 public:
  explicit Forgetful(Plan plan)
      : requests_{{.rollout = RolloutId{1}, .wish = StartRollout{"two", std::make_shared<Plan>(std::move(plan))}}} {}
  SiteState load() override { return {}; }
  void commit(const Decision& decision) override {
    for (const StateChange& change : decision.changes) {
      if (const auto* rollout = std::get_if<RolloutRecord>(&change)) state = rollout->state;
    }
  }
  std::vector<Request> open_requests() override { return std::exchange(requests_, {}); }

  RolloutState state{};

 private:
  std::vector<Request> requests_;
};

void require_completed(RolloutState state) {
  if (state != RolloutState::completed) throw std::runtime_error{"the rollout did not complete"};
}

void count_need(const test::SampleSite& site) {
  CountingModel model{site};
  Forgetful store{site.plan()};
  for (Controller controller{site.fleet, store, model, model}; controller.turn();) {
  }
  require_completed(store.state);
  std::size_t busiest = 0;
  for (const auto& [period, count] : model.by_ten_minutes) busiest = std::max(busiest, count);
  fmt::print("{} {} {}\n", model.actions, to_seconds(model.now().time_since_epoch()), busiest);
}

void relay_through(const test::SampleSite& site, const db::Location& server) {
  db::Connection owner{server};
  db::postgres::set_up(owner);
  db::Database database{server, site.fleet};
  const RolloutId rollout = database.submit(site.plan(), {"relay"});
  db::SiteLock lock{server};
  if (!lock.try_take()) throw std::runtime_error{"the database has a leader"};
  const db::WritingAsLeader leading{database.connection(), lock};
  CountingModel model{site};
  Relay relay{site.fleet, database, rollout, *lock.lease(), model};
  const auto began = std::chrono::steady_clock::now();
  for (Controller controller{site.fleet, database, relay, model}; controller.turn();) {
  }
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  require_completed(database.rollout(rollout).value().record.state);
  fmt::print("{} {}\n", model.actions, took.count());
}

}  // namespace
}  // namespace podwave::bench

int main(int argc, char** argv) {
  try {
    if (argc != 3 && argc != 4) throw podwave::InputError{"usage: relay PODS POLICY [URL]"};
    const podwave::test::SampleSite site{"gb300-nvl72", std::stoul(argv[1]), argv[2]};
    argc == 3 ? podwave::bench::count_need(site) : podwave::bench::relay_through(site, argv[3]);
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::fputs("\n", stderr);
    return 2;
  }
}
