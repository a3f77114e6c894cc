#include "adapters/emulator/in_process.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <unordered_map>

#include <fmt/core.h>

#include "plans/base/digest.hpp"

namespace podwave::emulator {
namespace {

using io::Fault;

Fault unreachable(const Address& address) {
  return {Fault::Kind::unreachable, fmt::format("cannot connect to {}: connection refused", to_string(address))};
}

Fault lost(const Address& address, std::string_view cause) {
  return {Fault::Kind::lost, fmt::format("no answer from {}: {}", to_string(address), cause)};
}

Fault unreadable(const std::filesystem::path& file, std::string_view cause) {
  return {Fault::Kind::refused, fmt::format("cannot read {}: {}", file.string(), cause)};
}

Result<std::uint64_t, Fault> size_of(const std::filesystem::path& file) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(file, error);
  if (error) return unreadable(file, error.message());
  return size;
}

/// The starts of the files that are sent, each read once for as long as it stays the same.
class Heads {
 public:
  /// Called once the upload's time has passed, so that thousands of uploads under way hold no memory.
  std::optional<Fault> read(const std::filesystem::path& file, Upload& upload) {
    std::error_code error;
    const auto written = std::filesystem::last_write_time(file, error);
    Head& head = heads_[file.native()];
    if (error || head.written != written || head.file_size != upload.size) {
      head = {.text = std::string(std::min<std::uint64_t>(upload.size, Upload::head_size), '\0')};
      std::ifstream stream(file, std::ios::binary);
      if (!stream.read(head.text.data(), static_cast<std::streamsize>(head.text.size())))
        return unreadable(file, "it cannot be opened, or has shrunk");
      head.written = written;
      head.file_size = upload.size;
    }
    upload.head = head.text;
    return {};
  }

 private:
  struct Head {
    std::string text;
    std::optional<std::filesystem::file_time_type> written;
    std::uint64_t file_size = 0;
  };

  std::unordered_map<std::string, Head> heads_;
};

Duration time_for(std::uint64_t bytes, double bytes_per_second) {
  return Duration(std::llround(static_cast<double>(bytes) * 1000 / bytes_per_second));
}

class AnnouncedUpload {
 public:
  AnnouncedUpload(Endpoints& endpoints, const std::string& host, Service service)
      : endpoints_(endpoints), host_(host), service_(service), pace_(endpoints.begin_upload(host, service)) {}
  ~AnnouncedUpload() { endpoints_.end_upload(host_, service_); }
  AnnouncedUpload(const AnnouncedUpload&) = delete;
  AnnouncedUpload& operator=(const AnnouncedUpload&) = delete;

  [[nodiscard]] double pace() const { return pace_; }

 private:
  Endpoints& endpoints_;
  const std::string& host_;
  Service service_;
  double pace_;
};

/// A rehearsal's virtual time stands for a real site's real time, so time-outs are counted in it.
struct InProcessNetwork {
  io::Runtime& runtime;
  Endpoints& endpoints;

  [[nodiscard]] io::Task<std::optional<Fault>> transfer(Address address, Service service, std::uint64_t bytes,
                                                        std::optional<double> pace, Duration timeout) const {
    const AnnouncedUpload upload(endpoints, address.host, service);
    const Duration held_back = pace ? time_for(bytes, *pace) : Duration::zero();
    const Duration takes = std::max(time_for(bytes, upload.pace()), held_back);
    // As with the real transports, the sender's own slowness does not count against the time-out.
    timeout += held_back;
    co_await runtime.sleep_for(std::min(takes, timeout));
    if (takes > timeout) co_return lost(address, "the upload timed out");
    if (!endpoints.is_listening(address.host, service)) co_return lost(address, "connection reset");
    co_return std::nullopt;
  }
};

class InProcessHttp final : public io::Http {
 public:
  explicit InProcessHttp(InProcessNetwork network) : network_(network) {}

  io::Task<io::HttpResult> send(io::HttpRequest request) override {
    if (!network_.endpoints.is_listening(request.address.host, Service::https)) co_return unreachable(request.address);
    WebRequest web{.method = request.method,
                   .target = std::move(request.target),
                   .login = std::move(request.login),
                   .headers = std::move(request.headers),
                   .body = std::move(request.json)};
    if (!web.body.empty() || !request.file.empty()) web.headers.emplace_back("content-type", request.content_type);
    web.headers.emplace_back("host", request.address.host);
    const std::string& token = request.session_token.reveal();
    if (!token.empty()) web.headers.emplace_back("x-auth-token", token);
    std::optional<Fault> fault;
    if (!request.form.empty()) {
      fault = co_await upload_form(request, web.parts);
    } else if (!request.file.empty()) {
      web.headers.emplace_back(rehearsed_name_header, request.file.filename().string());
      fault = co_await upload_file(request, web.file.emplace());
    }
    if (fault) co_return *fault;
    std::optional<io::HttpResponse> response = co_await network_.endpoints.serve(request.address.host, std::move(web));
    if (!response) co_return lost(request.address, "connection reset");
    co_return std::move(*response);
  }

 private:
  io::Task<std::optional<Fault>> upload_file(const io::HttpRequest& request, Upload& upload) {
    const auto size = size_of(request.file);
    if (!size) co_return size.error();
    upload.size = *size;
    std::optional<Fault> fault =
        co_await network_.transfer(request.address, Service::https, *size, request.pace, request.timeout);
    if (!fault) fault = heads_.read(request.file, upload);
    co_return fault;
  }

  io::Task<std::optional<Fault>> upload_form(const io::HttpRequest& request, std::vector<WebPart>& parts) {
    std::uint64_t bytes = 0;
    for (const io::FormPart& from : request.form) {
      WebPart& part = parts.emplace_back();
      part.name = from.name;
      part.content_type = from.content_type;
      if (const auto* file = std::get_if<std::filesystem::path>(&from.content)) {
        const auto size = size_of(*file);
        if (!size) co_return size.error();
        part.file_name = file->filename().string();
        part.content.size = *size;
      } else {
        part.content.head = std::get<std::string>(from.content);
        part.content.size = part.content.head.size();
      }
      bytes += part.content.size;
    }
    std::optional<Fault> fault =
        co_await network_.transfer(request.address, Service::https, bytes, request.pace, request.timeout);
    for (std::size_t index = 0; index < parts.size() && !fault; ++index) {
      const auto* file = std::get_if<std::filesystem::path>(&request.form[index].content);
      if (file != nullptr) fault = heads_.read(*file, parts[index].content);
    }
    co_return fault;
  }

  Heads heads_;
  InProcessNetwork network_;
};

/// A command and its time-out. The command runs on if the time-out wins, as it does on a real host.
struct Race {
  io::Signal decided;
  std::optional<io::CommandResult> result;

  void decide(io::CommandResult first) {
    if (!result) result = std::move(first);
    decided.notify_all();
  }
};

io::Task<> run_command(Endpoints& endpoints, Address address, std::string user, std::string command,
                       std::shared_ptr<Race> race) {
  std::optional<io::CommandOutput> output =
      co_await endpoints.execute(address.host, std::move(user), std::move(command));
  if (output) {
    race->decide(std::move(*output));
  } else {
    race->decide(lost(address, "connection closed"));
  }
}

io::Task<> time_out(io::Runtime& runtime, Address address, Duration timeout, std::shared_ptr<Race> race) {
  co_await runtime.sleep_for(timeout);
  race->decide(lost(address, "the command timed out"));
}

class InProcessSsh final : public io::Ssh {
 public:
  explicit InProcessSsh(InProcessNetwork network) : network_(network) {}

  io::Task<io::CommandResult> run(io::SshHost host, std::string command, std::chrono::seconds timeout) override {
    if (const std::optional<Fault> fault = log_in(host)) co_return *fault;
    const auto race = std::make_shared<Race>();
    network_.runtime.spawn(run_command(network_.endpoints, host.address, host.login.user, std::move(command), race));
    // Most commands take no time, and so need no clock.
    co_await network_.runtime.sleep_for(Duration::zero());
    if (!race->result) network_.runtime.spawn(time_out(network_.runtime, host.address, timeout, race));
    while (!race->result) co_await race->decided.wait();
    co_return std::move(*race->result);
  }

  io::Task<std::optional<Fault>> put(io::SshHost host, std::filesystem::path file, std::string remote_path,
                                     std::chrono::seconds timeout) override {
    const auto size = size_of(file);
    if (!size) co_return size.error();
    std::optional<Fault> fault = log_in(host);
    if (fault) co_return fault;
    if (!network_.endpoints.may_write(host.address.host, host.login.user, remote_path)) {
      co_return Fault{Fault::Kind::refused,
                      fmt::format("cannot write {} on {}: permission denied", remote_path, to_string(host.address))};
    }
    fault = co_await network_.transfer(host.address, Service::ssh, *size, host.pace, timeout);
    Upload upload{.size = *size};
    upload.digest = [this, file] { return digest_of(file); };
    if (!fault) fault = heads_.read(file, upload);
    if (!fault) network_.endpoints.store(host.address.host, remote_path, std::move(upload));
    co_return fault;
  }

 private:
  [[nodiscard]] std::optional<Fault> log_in(const io::SshHost& host) const {
    if (!network_.endpoints.is_listening(host.address.host, Service::ssh)) return unreachable(host.address);
    std::optional<Secret> password;
    if (host.login.key_file.empty()) password = host.login.password;
    if (network_.endpoints.accepts_login(host.address.host, host.login.user, password)) return {};
    return Fault{Fault::Kind::denied,
                 fmt::format("{} rejected the login of {}", to_string(host.address), host.login.user)};
  }

  /// A file is read once, and only if a host asks.
  std::string digest_of(const std::filesystem::path& file) {
    std::string& digest = digests_[file];
    if (digest.empty()) digest = sha256_of_file(file);
    return digest;
  }

  std::map<std::filesystem::path, std::string> digests_;
  Heads heads_;
  InProcessNetwork network_;
};

}  // namespace

std::unique_ptr<io::Http> make_in_process_http(io::Runtime& runtime, Endpoints& endpoints) {
  return std::make_unique<InProcessHttp>(InProcessNetwork{runtime, endpoints});
}

std::unique_ptr<io::Ssh> make_in_process_ssh(io::Runtime& runtime, Endpoints& endpoints) {
  return std::make_unique<InProcessSsh>(InProcessNetwork{runtime, endpoints});
}

}  // namespace podwave::emulator
