#include "cli/commands/interruptions.hpp"

#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/asking.hpp"
#include "cli/app/interruption_fetch.hpp"
#include "cli/app/interruption_file.hpp"
#include "cli/app/times.hpp"
#include "db/interruption_log.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

/// Empty if neither the flags nor the events say what time the file covers.
std::optional<db::Watch> watch_of(const ImportInterruptionsOptions& options, std::span<const Interruption> events,
                                  Instant now) {
  if (events.empty() && options.since.empty() && options.until.empty()) return std::nullopt;
  if (events.empty() && (options.since.empty() || options.until.empty()))
    throw InputError{"the file has no events, so it takes both --since and --until to say what time it covers"};
  const auto [first, last] = std::ranges::minmax_element(events, {}, &Interruption::at);
  const Times times{{}, now};
  const db::Watch watch{options.since.empty() ? first->at : times.start_of("--since", options.since),
                        options.until.empty() ? last->at : times.end_of("--until", options.until), "file"};
  if (watch.since > watch.until) throw InputError{"--since is after --until"};
  if (!events.empty() && (first->at < watch.since || last->at > watch.until)) {
    throw InputError{fmt::format("the file has events from {} to {}, which is beyond --since or --until",
                                 format_instant(first->at), format_instant(last->at))};
  }
  return db::Watch{watch.since, std::min(watch.until, std::max(now, events.empty() ? now : last->at)), watch.source};
}

std::string describe_logged(std::size_t added, const db::Watch& watch) {
  return fmt::format("{} kept for reports, from {} to {}", count_of(added, "new event"), format_instant(watch.since),
                     format_instant(watch.until));
}

void print_done(const std::vector<std::string>& done, const Console& console) {
  Lines lines;
  for (const std::string& text : done) lines.push_back({text});
  console.wants_json() ? console.result(boost::json::object{{"done", join(done, "; ")}}) : console.result(lines);
}

}  // namespace

ExitCode run_import_interruptions(const ImportInterruptionsOptions& options, const Console& console) {
  Site site{NamedFiles::unchecked};
  const ReportInterruptions report{read_interruptions(options.file, site.fleet(), site.now())};
  const auto watch = watch_of(options, report.events, site.now());
  // An event says something of every update that was under way when it happened.
  auto rollouts = site.rollouts(options.rollout);
  std::erase_if(rollouts, [](const RolloutSnapshot& one) { return one.record.ended || !one.record.plan->is_update(); });
  if (rollouts.empty() && !options.rollout.empty())
    throw InputError{"rollout " + options.rollout + " is no update under way"};
  if (rollouts.empty() && !watch) throw InputError{"the file has no events; add --since and --until to keep that"};

  std::vector<std::string> done;
  std::ranges::transform(rollouts, std::back_inserter(done), [&](const RolloutSnapshot& rollout) {
    Answer answer = ask(site, rollout.record.id, report, asker_for(options.why));
    if (answer.is_refusal && !options.rollout.empty()) throw InputError{answer.text};
    return std::move(answer.text);
  });
  if (watch) {
    auto writing = site.database().transaction(db::Transaction::Mode::write);
    const auto added =
        db::log_interruptions(site.database().connection(), site.fleet(), report.events, *watch, site.now());
    done.push_back(describe_logged(added, *watch));
    std::array entry{granted_request(site.now(), "interruptions", fmt::format("{}: {}", options.file, done.back()),
                                     asker_for(options.why))};
    site.database().journal().append(entry);
    writing.commit();
  }
  print_done(done, console);
  return ExitCode::done;
}

ExitCode run_fetch_interruptions(const FetchInterruptionsOptions& options, const Console& console) {
  Site site{NamedFiles::unchecked};
  if (!has_interruptions_query(site.fleet())) {
    throw InputError{
        "the fleet file has no `interruptions` query under `prometheus`; add one, or use `podwave interruptions "
        "import`"};
  }
  const auto since =
      options.since.empty() ? where_fetch_left_off(site) : Times{{}, site.now()}.start_of("--since", options.since);
  if (!since)
    throw InputError{"the first fetch needs --since, such as `--since 14d`: no further back than Prometheus keeps"};
  if (*since > site.now()) throw InputError{"--since is in the future"};
  const auto [added, watch] = fetch_interruptions(*make_real_world(site), site.fleet(), site.database(), *since);
  print_done({describe_logged(added, watch)}, console);
  return ExitCode::done;
}

}  // namespace podwave::cli
