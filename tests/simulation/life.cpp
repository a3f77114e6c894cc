#include "tests/simulation/life.hpp"

#include "adapters/emulator/devices/linux/stand_ins.hpp"
#include "adapters/emulator/in_process.hpp"
#include "orchestrator/controller.hpp"
#include "tests/simulation/small_site.hpp"

namespace podwave::test {
namespace {

struct Killed {};

class Pulse {
 public:
  explicit Pulse(Fate& fate) : fate_(fate) {}

  bool passes(Boundary::Kind kind, std::size_t number) {
    is_alive = is_alive && !fate_.kills({kind, number});
    return is_alive;
  }

  /// Its number, unless the controller is dead by then.
  std::optional<std::size_t> begin_request(const std::string& host) {
    if (!is_alive || !passes(Boundary::Kind::before_request, ++fate_.requests)) return std::nullopt;
    return fate_.last_requests[host] = fate_.requests;
  }
  std::size_t begin_commit() { return ++fate_.commits; }

  std::optional<Spoiling> spoiling_for(const std::string& host) { return fate_.spoils(host); }

  void overhear(emulator::Service service, const std::string& text) { fate_.overhears(service, text); }

  bool is_alive = true;

 private:
  Fate& fate_;
};

class MortalNetwork : public emulator::Endpoints, public io::Programs {
 public:
  MortalNetwork(io::Runtime& runtime, emulator::Site& racks, Pulse& pulse)
      : runtime_(runtime), racks_(racks), real_(racks.endpoints()), pulse_(pulse) {}

  bool is_listening(const std::string& host, emulator::Service service) override {
    return pulse_.is_alive && real_.is_listening(host, service);
  }
  double begin_upload(const std::string& host, emulator::Service service) override {
    return real_.begin_upload(host, service);
  }
  void end_upload(const std::string& host, emulator::Service service) override { real_.end_upload(host, service); }
  bool accepts_login(const std::string& host, const std::string& user, const std::optional<Secret>& password) override {
    return real_.accepts_login(host, user, password);
  }
  bool may_write(const std::string& host, const std::string& user, const std::string& path) override {
    return real_.may_write(host, user, path);
  }

  io::Task<std::optional<io::HttpResponse>> serve(std::string host, emulator::WebRequest request) override {
    const auto number = pulse_.begin_request(host);
    if (!number) co_return std::nullopt;
    std::optional<io::HttpResponse> response = co_await real_.serve(host, std::move(request));
    if (response) pulse_.overhear(emulator::Service::https, response->body);
    if (const auto spoiling = pulse_.spoiling_for(host); spoiling && response) {
      if (spoiling->text) response->body = *spoiling->text;
      if (spoiling->status) response->status = *spoiling->status;
      if (spoiling->hangs) {
        // The in-process HTTP client has no time-out of its own.
        const Duration timeout = io::HttpRequest().timeout;
        co_await runtime_.sleep_for(timeout);
        response.reset();
      }
    }
    if (!pulse_.passes(Boundary::Kind::after_request, *number)) response.reset();
    co_return response;
  }

  io::Task<std::optional<io::CommandOutput>> execute(std::string host, std::string user, std::string command) override {
    const auto number = pulse_.begin_request(host);
    if (!number) co_return std::nullopt;
    std::optional<io::CommandOutput> output = co_await real_.execute(host, std::move(user), std::move(command));
    if (output) pulse_.overhear(emulator::Service::ssh, output->out);
    if (const auto spoiling = pulse_.spoiling_for(host); spoiling && output) {
      if (spoiling->text) output->out = *spoiling->text;
      if (spoiling->hangs) co_await runtime_.sleep_for(std::chrono::hours{3});
    }
    if (!pulse_.passes(Boundary::Kind::after_request, *number)) output.reset();
    co_return output;
  }

  void store(const std::string& host, const std::string& path, emulator::Upload file) override {
    const auto number = pulse_.begin_request(host);
    if (!number) return;
    real_.store(host, path, std::move(file));
    pulse_.passes(Boundary::Kind::after_request, *number);
  }

  io::Task<io::CommandResult> run(std::vector<std::string> words, std::chrono::seconds /*timeout*/) override {
    throw std::logic_error{"a simulation tried to run " + words.front()};
  }

  io::Task<io::CommandResult> run_with(io::Environment added, std::vector<std::string> /*words*/,
                                       std::chrono::seconds /*timeout*/) override {
    const io::Fault dead{io::Fault::Kind::lost, "the controller is dead"};
    const auto number = pulse_.begin_request(added["PODWAVE_OS"].empty() ? added["PODWAVE_BMC"] : added["PODWAVE_OS"]);
    if (!number) co_return dead;
    io::CommandResult result = co_await emulator::stand_in(runtime_, racks_, std::move(added));
    if (!pulse_.passes(Boundary::Kind::after_request, *number)) co_return dead;
    co_return result;
  }

 private:
  io::Runtime& runtime_;
  emulator::Site& racks_;
  emulator::Endpoints& real_;
  Pulse& pulse_;
};

class MortalStore : public Store {
 public:
  MortalStore(const db::Location& file, const Fleet& fleet, Pulse& pulse)
      : real_(file, fleet, db::Sync::never), pulse_(pulse) {}

  SiteState load() override { return real_.load(); }
  std::vector<Request> open_requests() override { return real_.open_requests(); }
  void commit(const Decision& decision) override {
    const std::size_t number = pulse_.begin_commit();
    if (!pulse_.passes(Boundary::Kind::before_commit, number)) throw Killed{};
    real_.commit(decision);
    if (!pulse_.passes(Boundary::Kind::after_commit, number)) throw Killed{};
  }

 private:
  db::Database real_;
  Pulse& pulse_;
};

class MortalController : public Life, private Clock {
 public:
  MortalController(io::Runtime& runtime, emulator::Site& racks, const Fleet& fleet, db::Location database, Fate& fate)
      : runtime_(runtime),
        fleet_(fleet),
        database_(std::move(database)),
        pulse_(fate),
        network_(runtime, racks, pulse_),
        http_(emulator::make_in_process_http(runtime, network_)),
        ssh_(emulator::make_in_process_ssh(runtime, network_)),
        adapters_(make_adapters(fleet, {runtime, *http_, *ssh_, network_,
                                        [](const Credential&) { return Secret{std::string{simulated_password}}; }})) {}

  Adapters& adapters() override { return *adapters_; }
  [[nodiscard]] bool is_alive() const override { return pulse_.is_alive; }

  bool turn(Instant latest) override {
    if (!controller_)
      controller_.emplace(fleet_, store_.emplace(database_, fleet_, pulse_), *adapters_, static_cast<Clock&>(*this));
    try {
      return controller_->turn(latest) && !controller_->is_idle();
    } catch (const Killed&) {
      return true;
    }
  }

  void kill() override {
    pulse_.is_alive = false;
    // Only so that its tasks end. The plans that they point into stay with the controller.
    adapters_->close();
  }

 private:
  [[nodiscard]] Instant now() const override { return runtime_.now(); }

  io::Runtime& runtime_;
  const Fleet& fleet_;
  db::Location database_;
  Pulse pulse_;
  MortalNetwork network_;
  std::unique_ptr<io::Http> http_;
  std::unique_ptr<io::Ssh> ssh_;
  std::unique_ptr<Adapters> adapters_;
  std::optional<MortalStore> store_;
  std::optional<Controller> controller_;
};

}  // namespace

std::unique_ptr<Life> begin_life(io::Runtime& runtime, emulator::Site& racks, const Fleet& fleet,
                                 const db::Location& database, Fate& fate) {
  return std::make_unique<MortalController>(runtime, racks, fleet, database, fate);
}

}  // namespace podwave::test
