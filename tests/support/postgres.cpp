#include "tests/support/postgres.hpp"

#include <csignal>
#include <cstdlib>
#include <fstream>

#include <fmt/core.h>
#include <unistd.h>

#include "plans/base/text.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

constexpr uid_t nobody = 65534;

/// Debian keeps them off the PATH.
std::filesystem::path find_postgres() {
  std::filesystem::path found;
  std::error_code absent;
  for (const auto& version : std::filesystem::directory_iterator{"/usr/lib/postgresql", absent}) {
    if (exists(version.path() / "bin/postgres")) found = std::max(found, version.path() / "bin");
  }
  const Finished on_path = Process{{"sh", "-c", "command -v postgres"}}.wait();
  return on_path.status == 0 ? std::filesystem::canonical(trim(on_path.out)).parent_path() : found;
}

/// It refuses to run as root.
std::vector<std::string> unprivileged(std::vector<std::string> words) {
  const std::string id = std::to_string(nobody);
  if (geteuid() == 0)
    words.insert(words.begin(), {"setpriv", "--reuid", id, "--regid", id, "--clear-groups", "--pdeathsig", "QUIT"});
  return words;
}

}  // namespace

PostgresServer::~PostgresServer() {  // NOLINT(bugprone-exception-escape): a server that outlives its test is fatal.
  if (process_) stop();
}

bool PostgresServer::start(Network network) {
  programs_ = find_postgres();
  if (programs_.empty()) {
    skip("PostgreSQL is not installed; run scripts/install-packages postgresql");
    return false;
  }
  if (geteuid() == 0 && chown(folder_.path().c_str(), nobody, nobody) != 0) throw std::runtime_error{"chown failed"};
  setenv("PGUSER", superuser, 1);
  const Finished made = Process{unprivileged({programs_ / "initdb", "--auth=trust", "--no-sync", "--encoding=UTF8",
                                              "--no-locale", "--username", superuser, folder_ / "data"})}
                            .wait();
  if (made.status != 0) throw std::runtime_error{"initdb failed: " + made.err};
  std::ofstream{folder_ / "data/pg_hba.conf", std::ios::app} << "host all all samenet trust\n";
  network_ = network;
  launch();
  return true;
}

void PostgresServer::launch() {
  auto words = unprivileged({programs_ / "postgres", "-D", folder_ / "data", "-k", folder_.path(), "-p", "5432", "-h",
                             network_ == Network::own ? "*" : "", "-c", "fsync=off"});
  if (network_ == Network::own) words.insert(words.begin(), {"unshare", "--net"});
  process_ = std::make_unique<Process>(words);
  process_->await("ready to accept connections");
}

void PostgresServer::stop() {
  process_->signal(SIGQUIT);
  process_->wait();
}

void PostgresServer::crash_and_restart() {
  stop();
  launch();
}

std::string PostgresServer::url(const std::string& database, const std::string& login) const {
  return fmt::format("postgresql:///{}?host={}&port=5432{}{}", database, folder_.path().string(),
                     login.empty() ? "" : "&user=", login);
}

std::string PostgresServer::sql(const std::string& database, const std::string& text) const {
  const Finished finished = Process{{programs_ / "psql", "-XAtq", url(database, superuser), "-c", text}}.wait();
  if (finished.status != 0) throw std::runtime_error{"psql failed: " + finished.err};
  return std::string{trim(finished.out)};
}

}  // namespace podwave::test
