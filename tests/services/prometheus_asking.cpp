#include "tests/services/prometheus_asking.hpp"

#include "adapters/transports/transports.hpp"

namespace podwave::test {
namespace {

class SetClock : public io::Runtime {
 public:
  explicit SetClock(io::Runtime& real) : real_(real) {}

  [[nodiscard]] Instant now() const override { return time; }
  io::Task<> sleep_until(Instant /*when*/) override { throw std::logic_error{"an inquiry has no cause to sleep"}; }
  bool run_until(Instant until, const std::function<bool()>& done) override {
    return until == Instant::max() ? real_.run_until(until, done) : done();
  }
  void shutdown() override { real_.shutdown(); }
  boost::asio::io_context& context() override { return real_.context(); }

  Instant time;

 private:
  io::Runtime& real_;
};

}  // namespace

struct RealInquiries::Parts {
  std::unique_ptr<io::Runtime> runtime = io::make_real_runtime({});
  SetClock clock{*runtime};
  std::unique_ptr<io::Http> http = io::make_https_client(*runtime, "");
  std::unique_ptr<io::Ssh> ssh = io::make_ssh_client(*runtime, "");
  std::unique_ptr<io::Programs> programs = io::make_local_programs(*runtime);
  std::unique_ptr<Adapters> adapters;
};

RealInquiries::RealInquiries(const Fleet& fleet) : parts_(std::make_unique<Parts>()) {
  parts_->adapters =
      make_adapters(fleet, {parts_->clock, *parts_->http, *parts_->ssh, *parts_->programs, read_password});
}

RealInquiries::~RealInquiries() {
  parts_->runtime->shutdown();
}

Finding RealInquiries::answer(const Inquiry& inquiry, Instant now) {
  parts_->clock.time = now;
  parts_->adapters->inquire(inquiry);
  const std::vector<Report> reports = parts_->adapters->wait(Instant::max());
  if (reports.size() != 1) throw std::logic_error{"an inquiry must end in one report"};
  return std::get<Finding>(reports.front());
}

std::vector<std::string> RealInquiries::check_access() {
  return parts_->adapters->check_access({});
}

}  // namespace podwave::test
