#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "adapters/emulator/servers/servers.hpp"
#include "adapters/transports/transports.hpp"
#include "plans/base/files.hpp"
#include "tests/adapters/task_results.hpp"

namespace podwave::test {

inline constexpr std::chrono::seconds ample{600};
inline const std::string right_password = "open: sesame";

/// Hosts that do as the target or the command says, and remember what they were asked.
///   drop: no answer. hang: no answer yet. slow: an answer after a moment. large: `large_size` bytes.
class ObedientHosts final : public emulator::Endpoints {
 public:
  static constexpr std::size_t large_size = 5'000'000;

  explicit ObedientHosts(io::Runtime& runtime) : runtime_(runtime) {}

  bool is_listening(const std::string& host, emulator::Service service) override;
  double begin_upload(const std::string& host, emulator::Service service) override;
  void end_upload(const std::string& host, emulator::Service service) override;
  io::Task<std::optional<io::HttpResponse>> serve(std::string host, emulator::WebRequest request) override;
  bool accepts_login(const std::string& host, const std::string& user, const std::optional<Secret>& password) override;
  io::Task<std::optional<io::CommandOutput>> execute(std::string host, std::string user, std::string command) override;
  bool may_write(const std::string& host, const std::string& user, const std::string& path) override;
  void store(const std::string& host, const std::string& path, emulator::Upload file) override;

  std::set<std::string> down;
  double bytes_per_second = 1e12;

  std::vector<emulator::WebRequest> requests;
  std::vector<std::string> commands;
  std::map<std::string, emulator::Upload> files;
  /// One for each connection, and one for each request on it.
  int knocks = 0;
  int logins = 0;
  int uploads_under_way = 0;
  int most_at_once = 0;

 private:
  /// Nothing for a dropped connection.
  io::Task<std::optional<std::string>> obey(std::string order, std::string usual_answer);

  io::Runtime& runtime_;
  int at_once_ = 0;
};

/// The real clients and the real servers on one loop.
struct SmallLab {
  explicit SmallLab(const io::Limits& limits = {}, int speed = 1);
  ~SmallLab();

  template <class T>
  T finish(io::Task<T> task) {
    return result_of(*runtime, std::move(task));
  }

  template <class T>
  std::vector<std::optional<T>> finish_together(std::vector<io::Task<T>> tasks) {
    std::vector<std::optional<T>> results(tasks.size());
    for (std::size_t index = 0; index < tasks.size(); ++index) {
      runtime->spawn(keep_result(std::move(tasks[index]), results[index]));
    }
    for (const auto& result : results) run_until([&] { return result.has_value(); });
    return results;
  }

  void run_until(const std::function<bool()>& done) const;
  /// Runs a local program.
  io::CommandResult run(std::vector<std::string> words, std::chrono::seconds timeout = ample);

  /// These are clients with other trust, which last as long as the lab.
  io::Http& https_trusting(const std::filesystem::path& ca_file);
  io::Ssh& ssh_trusting(const std::filesystem::path& known_hosts);

  [[nodiscard]] io::HttpRequest request(io::Method method, std::string target, std::string host = "127.1.2.3") const;
  /// Posts parameters and a file.
  [[nodiscard]] io::HttpRequest upload(const std::filesystem::path& file) const;
  [[nodiscard]] io::SshHost host_by_password(std::string host = "127.1.2.3") const;
  [[nodiscard]] io::SshHost host_by_key(std::string host = "127.1.2.3") const;

  ScratchFolder folder;
  emulator::Ports ports = emulator::find_free_ports();
  std::unique_ptr<io::Runtime> runtime;
  ObedientHosts hosts{*runtime};
  std::unique_ptr<emulator::Servers> servers;
  std::unique_ptr<io::Http> http;
  std::unique_ptr<io::Ssh> ssh;
  std::unique_ptr<io::Programs> programs;
  std::vector<std::shared_ptr<void>> other_clients;
};

/// Writes bytes without a pattern, and returns them.
std::string write_noise(const std::filesystem::path& file, std::size_t size);
/// Whether the upload has the size and the head of this content, and its digest if the server took one.
bool is_upload_of(const emulator::Upload& upload, const std::string& content);

/// Of this process.
std::ptrdiff_t count_open_files();

/// These fail the test unless there is a fault of that kind, whose message holds the words and not the password.
void require_fault(const std::optional<io::Fault>& fault, io::Fault::Kind kind, const std::string& words);
template <class T>
void require_fault(const Result<T, io::Fault>& result, io::Fault::Kind kind, const std::string& words) {
  require_fault(result ? std::nullopt : std::optional{result.error()}, kind, words);
}

/// These fail the test, with the message, if there is a fault.
void require_success(const std::optional<io::Fault>& fault);
template <class T>
T require_success(const Result<T, io::Fault>& result) {
  if (!result) require_success(std::optional{result.error()});
  return *result;
}

}  // namespace podwave::test
