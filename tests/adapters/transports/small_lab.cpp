#include "tests/adapters/transports/small_lab.hpp"

#include <algorithm>

#include <catch2/catch.hpp>

#include "plans/base/digest.hpp"
#include "plans/base/random.hpp"

namespace podwave::test {

using namespace std::chrono_literals;
using emulator::Service;

bool ObedientHosts::is_listening(const std::string& host, Service /*service*/) {
  ++knocks;
  return !down.contains(host);
}

double ObedientHosts::begin_upload(const std::string& /*host*/, Service /*service*/) {
  ++uploads_under_way;
  return bytes_per_second;
}

void ObedientHosts::end_upload(const std::string& /*host*/, Service /*service*/) {
  --uploads_under_way;
}

io::Task<std::optional<std::string>> ObedientHosts::obey(std::string order, std::string usual_answer) {
  most_at_once = std::max(most_at_once, ++at_once_);
  if (order == "hang") co_await runtime_.sleep_until(Instant::max());
  if (order == "slow") co_await runtime_.sleep_for(20ms);
  --at_once_;
  if (order == "drop") co_return std::nullopt;
  if (order == "large") co_return std::string(large_size, 'x');
  co_return usual_answer;
}

io::Task<std::optional<io::HttpResponse>> ObedientHosts::serve(std::string host, emulator::WebRequest request) {
  requests.push_back(request);
  const auto body = co_await obey(request.target.substr(1), host);
  if (!body) co_return std::nullopt;
  if (request.target == "/moved") co_return io::HttpResponse{.status = 307, .headers = {{"location", "/here"}}};
  if (request.method == io::Method::remove) co_return io::HttpResponse{.status = 204};
  co_return io::HttpResponse{.status = 200, .headers = {{"X-Mood", "calm"}}, .body = *body};
}

bool ObedientHosts::accepts_login(const std::string& /*host*/, const std::string& user,
                                  const std::optional<Secret>& password) {
  ++logins;
  return user == "admin" && (!password || password->reveal() == right_password);
}

io::Task<std::optional<io::CommandOutput>> ObedientHosts::execute(std::string host, std::string user,
                                                                  std::string command) {
  commands.push_back(command);
  const auto out = co_await obey(command, user + "@" + host);
  if (!out) co_return std::nullopt;
  co_return io::CommandOutput{.status = 7, .out = *out, .err = command};
}

bool ObedientHosts::may_write(const std::string& /*host*/, const std::string& /*user*/, const std::string& path) {
  return path.starts_with("/images/");
}

void ObedientHosts::store(const std::string& /*host*/, const std::string& path, emulator::Upload file) {
  files[path] = std::move(file);
}

SmallLab::SmallLab(const io::Limits& limits, int speed)
    : runtime(io::make_real_runtime({.speed = speed, .epoch = ClockRate{}.now()})) {
  emulator::write_lab_keys(folder.path(), ports);
  servers = emulator::start_servers(*runtime, hosts, folder.path(), ports);
  http = io::make_https_client(*runtime, folder / "ca.pem", limits);
  ssh = io::make_ssh_client(*runtime, folder / "known_hosts", limits);
  programs = io::make_local_programs(*runtime, limits);
}

SmallLab::~SmallLab() {
  runtime->shutdown();
}

void SmallLab::run_until(const std::function<bool()>& done) const {
  runtime->run_until(Instant::max(), done);
}

io::CommandResult SmallLab::run(std::vector<std::string> words, std::chrono::seconds timeout) {
  return finish(programs->run(std::move(words), timeout));
}

io::Http& SmallLab::https_trusting(const std::filesystem::path& ca_file) {
  return *static_cast<io::Http*>(other_clients.emplace_back(io::make_https_client(*runtime, ca_file)).get());
}

io::Ssh& SmallLab::ssh_trusting(const std::filesystem::path& known_hosts) {
  return *static_cast<io::Ssh*>(other_clients.emplace_back(io::make_ssh_client(*runtime, known_hosts)).get());
}

io::HttpRequest SmallLab::request(io::Method method, std::string target, std::string host) const {
  return {.address = {std::move(host), ports.https},
          .method = method,
          .target = std::move(target),
          .login = host_by_password().login,
          .timeout = ample};
}

io::HttpRequest SmallLab::upload(const std::filesystem::path& file) const {
  io::HttpRequest post = request(io::Method::post, "/update");
  post.form = {{"UpdateParameters", "application/json", std::string{"{}"}},
               {"UpdateFile", "application/octet-stream", file}};
  return post;
}

io::SshHost SmallLab::host_by_password(std::string host) const {
  return {{std::move(host), ports.ssh}, {.user = "admin", .password = Secret{right_password}}};
}

io::SshHost SmallLab::host_by_key(std::string host) const {
  return {{std::move(host), ports.ssh}, {.user = "admin", .key_file = folder / "id_ed25519"}};
}

std::string write_noise(const std::filesystem::path& file, std::size_t size) {
  Random random{size};
  std::string noise;
  while (noise.size() < size) {
    const std::uint64_t word = random.next();
    noise.append(reinterpret_cast<const char*>(&word), sizeof word);
  }
  noise.resize(size);
  write_file(file, noise);
  return noise;
}

bool is_upload_of(const emulator::Upload& upload, const std::string& content) {
  return upload.size == content.size() && upload.digest() == sha256(content) &&
         upload.head == content.substr(0, emulator::Upload::head_size);
}

std::ptrdiff_t count_open_files() {
  return std::distance(std::filesystem::directory_iterator{"/proc/self/fd"}, {});
}

void require_fault(const std::optional<io::Fault>& fault, io::Fault::Kind kind, const std::string& words) {
  INFO("expected: " << words);
  REQUIRE(fault);
  CHECK_THAT(fault->message, Catch::Contains(words) && !Catch::Contains(right_password));
  REQUIRE(fault->kind == kind);
}

void require_success(const std::optional<io::Fault>& fault) {
  if (fault) FAIL(fault->message);
}

}  // namespace podwave::test
