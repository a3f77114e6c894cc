#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/asking.hpp"
#include "cli/app/site.hpp"
#include "cli/campus/areas.hpp"
#include "cli/commands/campus.hpp"
#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "db/campus/members.hpp"

namespace podwave::cli {
namespace {

std::vector<std::string> pods_held_by(const std::vector<db::DoubtfulAction>& actions, db::MemberId member) {
  std::set<std::string> pods;
  for (const db::DoubtfulAction& action : actions) {
    if (action.owner == member) pods.insert(action.pod);
  }
  return {pods.begin(), pods.end()};
}

std::vector<std::string> areas_without_worker(const Site& site, const std::vector<db::Member>& members) {
  std::set<std::string> areas;
  for (const Pod& pod : site.fleet().pods()) {
    if (pod.state != HardwareState::absent) areas.insert(area_of(pod, site.workers_by()));
  }
  areas.erase("");
  for (const db::Member& member : members) {
    if (member.is_live) areas.erase(member.area);
  }
  return {areas.begin(), areas.end()};
}

}  // namespace

ExitCode run_workers(const WorkersOptions& /*options*/, const Console& console) {
  require_server();
  Site site{NamedFiles::unchecked};
  db::Connection& connection = site.database().connection();
  const std::vector<db::Member> members = db::read_members(connection);
  const std::vector<db::DoubtfulAction> doubtful = db::read_doubtful_actions(connection);
  const std::vector<std::string> unserved = areas_without_worker(site, members);

  boost::json::array listed;
  Table table;
  table.add({"Id", "For", "Host", "Process", "Login", "State"}, Tone::strong);
  for (const db::Member& member : members) {
    const std::vector<std::string> held = pods_held_by(doubtful, member.id);
    if (!member.is_live && held.empty()) continue;
    listed.push_back(boost::json::object{{"id", member.id.index()},
                                         {"duty", member.area.empty() ? "controller" : "worker"},
                                         {"label", or_null(member.area)},
                                         {"host", printable(member.process.host)},
                                         {"pid", member.process.pid},
                                         {"login", member.login},
                                         {"live", member.is_live},
                                         {"holds", texts_json(held)}});
    const std::string state =
        !member.is_live ? fmt::format("silent for {}; holds {}", format_duration(member.silent_for), brief_names(held))
        : member.area.empty() ? "leads"
                              : "works";
    table.add({std::to_string(member.id.index()), member.area.empty() ? "the site" : member.area, member.process.host,
               std::to_string(member.process.pid), member.login, state},
              member.is_live ? Tone::plain : Tone::warning);
  }
  if (console.wants_json()) {
    console.result(boost::json::object{{"members", std::move(listed)}, {"without_worker", texts_json(unserved)}});
  } else {
    if (!listed.empty()) console.result(table.lines());
    if (!site.has_controller()) console.result(Lines{{"No controller leads.", Tone::warning}});
    for (const std::string& area : unserved) console.result(Lines{{area + " has no worker.", Tone::warning}});
  }
  return unserved.empty() && doubtful.empty() ? ExitCode::done : ExitCode::exceptions;
}

ExitCode run_fence(const FenceOptions& options, const Console& console) {
  require_server();
  Site site{NamedFiles::unchecked};
  db::Database& database = site.database();
  const std::vector<db::Member> members = db::read_members(database.connection());
  const auto member =
      std::ranges::find(members, db::MemberId{static_cast<std::size_t>(options.member)}, &db::Member::id);
  if (member == members.end())
    throw InputError{fmt::format("{} is no process that is in doubt; `podwave workers` lists them", options.member)};
  if (member->is_live)
    throw InputError{member->title() + " holds its lease, so it needs no fence; stop it on its host"};

  const auto held = pods_held_by(db::read_doubtful_actions(database.connection()), member->id);
  const std::string text =
      fmt::format("fence {}, which held {}", member->title(), held.empty() ? "no pod" : brief_names(held));
  if (!options.yes) {
    console.say(
        "A process that is only frozen or cut off may still send what it was about to, such as a flash or a power "
        "cycle, to a pod that has gone on. First kill it, or turn its host off.",
        Tone::warning);
    console.confirm(fmt::format("Is {} dead?", member->title()));
  }
  auto writing = database.transaction(db::Transaction::Mode::write);
  if (!db::fence(database.connection(), member->id)) throw InputError{member->title() + " has ended meanwhile"};
  std::array entry{granted_request(site.now(), "fence", text, asker_for(options.why))};
  entry.front().named_pods = join(held, ",");
  database.journal().append(entry);
  writing.commit();
  console.wants_json()
      ? console.result(boost::json::object{{"fenced", options.member}, {"pods", texts_json(held)}})
      : console.result(
            Lines{{fmt::format("Fenced {}, and let go of {}.", member->title(), count_of(held.size(), "pod"))}});
  return ExitCode::done;
}

}  // namespace podwave::cli
