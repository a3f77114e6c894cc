#include "tests/support/postgres.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "db/campus/members.hpp"
#include "db/campus/work_board.hpp"
#include "db/database.hpp"
#include "db/failures.hpp"
#include "db/postgres/schema.hpp"
#include "db/site_lock.hpp"
#include "plans/base/text.hpp"
#include "tests/cli/support/released_site.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

struct ServerSite {
  /// False if the test is skipped.
  bool start() {
    if (!server.start()) return false;
    server.sql("postgres", "CREATE USER owner CREATEROLE");
    server.sql("postgres", "CREATE DATABASE podwave OWNER owner");
    return true;
  }

  bool start_set_up() {
    if (!start()) return false;
    db::Connection connection{url("owner")};
    REQUIRE(db::postgres::set_up(connection).empty());
    return true;
  }

  [[nodiscard]] std::string url(const std::string& login = {}) const { return server.url("podwave", login); }
  /// As if it had not been renewed for a while.
  void expire(db::MemberId member) const {
    server.sql("podwave", fmt::format("UPDATE podwave.members SET expires_at = now() WHERE id = {}", member.index()));
  }

  PostgresServer server;
};

TEST_CASE_METHOD(ServerSite, "a history moves to PostgreSQL whole, answers the same there, and goes on", "[long]") {
  if (!start()) return;
  LabOperator lab{"hgx-h100=2"};
  lab.edit("policy.yaml", "out_of_service: 50%", "out_of_service: 100%");
  lab.serve();
  lab.plan({"--pod", "p001"});
  lab.ask(apply_new_plan);
  lab.ask({"quarantine", "add", "--pod", "p002", "--reason", "it smells", "--yes"});
  const std::vector<Words> questions{{"audit", "verify"},
                                     {"report", "--rollout", "new"},
                                     {"history", "--detail", "--limit", "0"},
                                     {"history", "verdicts", "--evidence"},
                                     {"history", "changes", "--pod", "p001"},
                                     {"history", "pods"},
                                     {"quarantine", "list"},
                                     {"baseline", "show"},
                                     {"why", "p002"}};
  std::vector<Words> all = questions;
  for (const char* view : {"devices", "labels", "rollouts", "pods", "steps", "events", "versions", "verdicts",
                           "figures", "quarantines", "interruptions"}) {
    all.push_back({"history", "--csv", "--limit", "0", "--sql", fmt::format("SELECT * FROM audit_{}", view)});
  }
  const auto answers = [&] {
    std::vector<std::multiset<std::string>> found;
    for (Words question : all) {
      if (question.size() < 2 || question[1] != "--csv") question.emplace_back("--json");
      const Finished finished = lab.run(question);
      INFO(join(question, " ") << finished.err);
      REQUIRE(finished.status <= 4);
      REQUIRE_FALSE(finished.out.empty());
      const auto lines = split(finished.out, '\n');
      found.emplace_back(lines.begin(), lines.end());
    }
    return found;
  };
  const auto before = answers();

  const std::string plain = read_file(lab / "fleet.yaml");
  write_file(lab / "fleet.yaml", plain + "database: " + url("owner") + '\n');
  CHECK_THAT(lab.run({"status"}).err, Contains("is empty") && Contains("podwave db migrate"));
  CHECK_THAT(lab.run({"db", "init"}).err, Contains("podwave.db holds this site's history"));
  CHECK(lab.ask({"db", "migrate"}).at("head") == lab.ask({"audit", "verify", "--db", "podwave.db"}).at("head"));
  const auto after = answers();
  for (std::size_t number = 0; number < all.size(); ++number) {
    INFO(join(all[number], " "));
    CHECK(after[number] == before[number]);
  }
  CHECK(lab.run({"db", "migrate"}).status == 2);
  CHECK(lab.run({"history", "--sql", "DELETE FROM labels"}).status == 2);

  server.sql("podwave", "DELETE FROM podwave.image_pieces");
  lab.ask({"rollback", "--rollout", "new", "--all", "--yes"});
  CHECK(lab.holdings("p001-*") == lab.as_in("old", 2));
  CHECK(server.sql("podwave", "SELECT count(*) > 0 FROM podwave.image_pieces") == "t");
  const auto head = lab.ask({"backup", "copy.db"}).at("head");
  CHECK(lab.ask({"audit", "verify", "--db", "copy.db"}).at("head") == head);
  CHECK_THAT(lab.run({"history", "--person", "owner"}).out, Contains("go back"));

  write_file(lab / "fleet.yaml", plain);
  CHECK_THAT(lab.run({"scan"}).err, Contains("the history has moved"));
}

TEST_CASE_METHOD(ServerSite, "a PostgreSQL site of format 1 answers as it did, and its rollouts go on") {
  if (!start()) return;
  db::Connection{url()}.run_script(read_file(format_one / "postgresql.sql"));
  ReleasedSite site;
  write_file(site / "fleet.yaml", read_file(site / "fleet.yaml") + "database: " + url() + '\n');
  site.ask({"db", "init"});
  site.check_answers();
  site.check_continuation();
}

TEST_CASE_METHOD(ServerSite, "each database role is refused what it may not do") {
  if (!start_set_up()) return;
  const Words logins{"reader", "operator", "approver", "controller", "worker"};
  for (const std::string& login : logins)
    server.sql("podwave", fmt::format("CREATE USER {0} IN ROLE podwave_{0}", login));
  server.sql("podwave", "CREATE USER stranger");
  const auto who_may = [&](const std::string& sql) {
    Words allowed;
    for (const std::string& login : logins) {
      try {
        db::Connection{url(login)}.run_script(sql);
        allowed.push_back(login);
      } catch (const InputError& refusal) {
        CHECK_THAT(refusal.what(), Contains("login " + login + " may not"));
      }
    }
    return join(allowed, " ");
  };
  const auto request = [](std::string_view verb, std::string_view person = "session_user") {
    return fmt::format(R"(INSERT INTO requests (wish, person, reason, ticket) VALUES ('{{"verb":"{}"}}', {}, '', ''))",
                       verb, person);
  };
  const auto event = [](std::string_view kind, std::string_view step, std::string_view person) {
    return fmt::format(
        "INSERT INTO events SELECT coalesce(max(id), 0) + 1, 0, '{}', NULL, '', '', '{}', '', '', {}, '', "
        "'', '', '', '' FROM events",
        kind, step, person);
  };
  CHECK(who_may("SELECT * FROM audit_events, audit_versions, audit_figures") == "reader operator approver controller");
  CHECK(who_may(request("pause")) == "operator");
  CHECK(who_may(request("approve")) == "approver");
  CHECK(who_may(request("approve", "'someone'")).empty());
  CHECK(who_may(request("pause", "'someone'")).empty());
  CHECK(who_may(event("request", "trust", "session_user")) == "operator controller");
  CHECK(who_may(event("request", "approve", "session_user")) == "controller");
  CHECK(who_may(event("request", "trust", "'someone'")) == "controller");
  CHECK(who_may("UPDATE requests SET done_at = 1") == "controller");
  CHECK(who_may("UPDATE rollouts SET approved_waves = ''") == "controller");
  CHECK(who_may("SELECT take_lead('h', 1, 'm')") == "controller");
  CHECK(who_may("SELECT enlist('building=b1', 'h', 1, 'm')") == "worker");
  CHECK(who_may("SELECT fence_member(1)") == "operator");
  for (const char* change :
       {"UPDATE events SET text = ''", "DELETE FROM events", "TRUNCATE events", "DELETE FROM verdicts",
        "UPDATE plans SET content = ''", "UPDATE requests SET person = ''", "DELETE FROM requests",
        "UPDATE sightings SET serial = ''", "DELETE FROM sightings", "DELETE FROM steps",
        "UPDATE members SET ending = 'left'", "DELETE FROM actions", "DROP TRIGGER append_only ON events"}) {
    INFO(change);
    CHECK(who_may(change).empty());
  }
  CHECK_THROWS_WITH(db::Connection{url("owner")}.run("TRUNCATE events"), Contains("append-only"));

  const LabOperator lab{"hgx-h100=1"};
  const auto as = [&](const std::string& login, Words arguments) {
    arguments.insert(arguments.begin(), {"--db", url(login)});
    return lab.run(arguments);
  };
  server.sql("podwave", "DELETE FROM podwave.requests");
  CHECK_THAT(as("stranger", {"status"}).err, Contains("login stranger may not"));
  CHECK(as("reader", {"status"}).status == 0);
  CHECK(as("reader", {"why", "p001"}).status == 0);
  CHECK(as("reader", {"hold", "--pod", "p001"}).status == 2);
  CHECK_THAT(as("approver", {"stop"}).err, Contains("it takes the role podwave_operator"));
  CHECK_THAT(as("operator", {"serve", "--no-page"}).err, Contains("lacks the controller's role"));
  CHECK_THAT(as("operator", {"hold", "--pod", "p001"}).err, Contains("no controller is running. The request stands"));
  CHECK(server.sql("podwave", "SELECT person FROM podwave.requests") == "operator");
}

TEST_CASE_METHOD(ServerSite, "a leader that has lost its lease commits nothing, and another has a later generation") {
  if (!start_set_up()) return;
  const Fleet fleet;
  db::SiteLock first{url()};
  db::SiteLock second{url()};
  db::Database database{url(), fleet};
  REQUIRE(first.try_take());
  const db::WritingAsLeader leading{database.connection(), first};
  CHECK_FALSE(second.try_take());
  database.commit({.events = {{.text = "in time"}}});

  expire(first.lease()->id());
  REQUIRE(second.try_take());
  CHECK(second.lease()->id() > first.lease()->id());
  CHECK_THROWS_AS(database.commit({.events = {{.text = "too late"}}}), db::Unwritable);
  CHECK_THROWS_AS(database.pins().replace({"bmc", 443}, "too late", {}), db::Unwritable);
  CHECK_THROWS_AS(db::LeaderBoard{*first.lease()}.cancel_all(), db::Unwritable);
  CHECK(database.journal().last_id() == 1);
  eventually("the old leader to know", [&] { return !first.lease()->holds(); });
}

TEST_CASE_METHOD(ServerSite, "a leader that stands still in the middle of a commit does not hold the next one up") {
  if (!start_set_up()) return;
  const Fleet fleet;
  db::SiteLock first{url()};
  db::Database stuck{url(), fleet};
  REQUIRE(first.try_take());
  const db::WritingAsLeader leading{stuck.connection(), first};
  auto unfinished = stuck.transaction(db::Transaction::Mode::write);
  stuck.commit({.events = {{.text = "half"}}});
  stuck.connection().run_script("SET LOCAL idle_in_transaction_session_timeout = 0");

  expire(first.lease()->id());
  db::SiteLock second{url()};
  REQUIRE(second.try_take());
  db::Database next{url(), fleet};
  next.commit({.events = {{.text = "whole"}}});
  CHECK_THROWS_AS(unfinished.commit(), db::Unwritable);
  CHECK(next.journal().headlines(std::nullopt).at(0).text == "whole");
}

TEST_CASE_METHOD(ServerSite,
                 "a job goes to the next worker, unless its silent owner had asked to act, and ends with its leader") {
  if (!start_set_up()) return;
  db::Membership leader{url(), ""};
  db::Membership silent{url(), "building=b1"};
  db::Membership next{url(), "building=b1"};
  REQUIRE((leader.try_join() && silent.try_join() && next.try_join()));
  db::LeaderBoard orders{leader};
  db::WorkerBoard first{silent};
  const auto bodies_for = [](const db::Membership& member) {
    Words bodies;
    for (const auto& news : db::WorkerBoard{member}.exchange())
      bodies.push_back(news.body.value_or("") + news.seen_before.value_or(""));
    return bodies;
  };
  db::Job flash{.pod = "p1", .area = "building=b1"};
  db::Job look{.pod = "p2", .area = "building=b1"};
  db::Job elsewhere{.pod = "p3", .area = "building=b2"};
  orders.start(flash, "flash");
  orders.start(look, R"(look \u0000 )"
                     "\xff");
  orders.start(elsewhere, "elsewhere");
  orders.exchange();
  REQUIRE(first.exchange().size() == 2);
  CHECK(bodies_for(next).empty());
  const db::IntentId intent = first.ask_to_act(flash.id, "may I?");
  first.exchange();
  orders.permit(flash, intent, " after boot 7");
  CHECK(orders.exchange().at(0).intent == intent);

  expire(silent.id());
  eventually("the lapse to be noted",
             [&] { return server.sql("podwave", "SELECT bool_or(has_lapsed) FROM podwave.members") == "t"; });
  db::Job give_back{.pod = "p1"};
  orders.start(give_back, "give back");
  orders.exchange();
  CHECK(bodies_for(next) == Words{R"(look \u0000 )"
                                  "\xff"});
  CHECK(bodies_for(leader).empty());

  silent.leave();
  CHECK(bodies_for(next) == Words{"flash after boot 7"});
  CHECK(bodies_for(leader) == Words{"give back"});

  leader.leave();
  const auto without_leader = db::WorkerBoard{next}.exchange();
  CHECK(std::ranges::count(without_leader, true, &db::WorkerBoard::News::is_cancelled) == 2);
}

TEST_CASE_METHOD(ServerSite,
                 "a connection that has led twice is known by its later generation, also when it reconnects") {
  if (!start_set_up()) return;
  db::Connection connection{url()};
  db::SiteLock lock{url()};
  // Far enough that the numbers' order is not that of their texts.
  for (int lease = 0; lease < 10; ++lease) {
    lock.give_up();
    REQUIRE(lock.try_take());
    const db::WritingAsLeader leading{connection, lock};
  }
  CHECK_THROWS_AS(connection.run("SELECT pg_terminate_backend(pg_backend_pid())"), db::Unwritable);
  std::string name;
  connection.query("SELECT current_setting('application_name')").next(name);
  CHECK(name == fmt::format("podwave generation {}", lock.lease()->id().index()));
}

TEST_CASE("a process is proven dead only by one on its own host") {
  const auto own = db::ProcessMark::own();
  const auto parts = split(own.mark, ' ');
  const auto other = [&](std::int64_t pid, std::size_t part, std::string_view value) {
    Words changed(parts.begin(), parts.end());
    changed.at(part) = value;
    return db::ProcessMark{own.host, pid, join(changed, " ")};
  };
  Process ended{{"true"}};
  ended.wait();
  CHECK_FALSE(own.has_outlived(own, true));
  CHECK(own.has_outlived(other(ended.id(), 3, "1"), false));
  CHECK(own.has_outlived(other(own.pid, 3, "an-earlier-start"), false));
  CHECK_FALSE(own.has_outlived(other(ended.id(), 2, "pid:[1]"), true));
  db::ProcessMark before_boot = other(ended.id(), 1, "another-boot");
  CHECK_FALSE(own.has_outlived(before_boot, false));
  CHECK(own.has_outlived(before_boot, true) == !parts[0].empty());
  before_boot.host = "elsewhere";
  CHECK_FALSE(own.has_outlived(before_boot, true));
}

TEST_CASE("a database's URL with a password is refused, and the password is not shown") {
  const LabOperator lab{"hgx-h100=1"};
  const std::string url =
      GENERATE("postgresql://ann:hunter2@127.0.0.1:1/a", "postgresql://127.0.0.1:1/a?password=hunter2");
  CHECK_THAT(lab.run({"--db", url, "status"}).err, Contains("holds a password") && !Contains("hunter2"));
  write_file(lab / "fleet.yaml", read_file(lab / "fleet.yaml") + "database: " + url + '\n');
  for (const char* command : {"check", "status"}) {
    const Finished refused = lab.run({command});
    CHECK_THAT(refused.out + refused.err, Contains("holds a password") && !Contains("hunter2"));
  }
}

}  // namespace
}  // namespace podwave::test
