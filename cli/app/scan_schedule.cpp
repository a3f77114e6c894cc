#include "cli/app/scan_schedule.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/app/interruption_fetch.hpp"
#include "db/roster.hpp"

namespace podwave::cli {

ScanSchedule::~ScanSchedule() {
  if (!running_) return;
  kill(*running_, SIGTERM);
  waitpid(*running_, nullptr, 0);
}

void ScanSchedule::attend(Site& site) {
  if (running_ && waitpid(*running_, nullptr, WNOHANG) == 0) return;
  running_.reset();
  if (!due_) {
    const auto last = db::read_site_facts(site.database().connection()).value().scheduled_scan;
    due_ = last ? *last + interval_ : site.now();
  }
  // In case the clock was set back.
  due_ = std::min(*due_, site.now() + interval_);
  if (commands_.empty() && site.now() >= *due_) begin_round(site);
  if (commands_.empty()) return;
  start(std::move(commands_.front()));
  commands_.pop_front();
}

void ScanSchedule::begin_round(Site& site) {
  due_ = site.now() + interval_;
  db::note_scheduled_scan(site.database().connection(), site.now());
  commands_.push_back({"podwave", "scan", "--skip-busy", "--json"});
  if (!has_interruptions_query(site.fleet())) return;
  const Instant since = where_fetch_left_off(site).value_or(site.now());
  commands_.push_back({"podwave", "interruptions", "fetch", "--since", format_instant(since)});
}

void ScanSchedule::start(std::vector<std::string> arguments) {
  const std::string command = arguments[1];
  const std::vector<std::string> database = database_arguments();
  arguments.insert(arguments.begin() + 1, database.begin(), database.end());
  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
  // What it has to say of trouble goes to standard error.
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  pid_t child = 0;
  const int error = posix_spawn(&child, "/proc/self/exe", &files, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error == 0) running_ = child;
  if (error != 0)
    console_.say(fmt::format("The scheduled `{}` could not start: {}", command, std::strerror(error)), Tone::warning);
}

}  // namespace podwave::cli
