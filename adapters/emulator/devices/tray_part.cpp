#include "adapters/emulator/devices/tray_part.hpp"

namespace podwave::emulator {
namespace {

struct ProgramTable {
  std::map<std::string_view, HostProgram> by_name;
  std::vector<std::string_view> services;
};

class Programs final : public HostSoftware {
 public:
  Programs(Host& host, std::shared_ptr<const ProgramTable> table) : host_(host), table_(std::move(table)) {}

  [[nodiscard]] bool has_program(std::string_view name) const override { return table_->by_name.contains(name); }
  shell::Job start(shell::Call& call) override { return table_->by_name.at(call.program)(host_, call); }
  [[nodiscard]] std::span<const std::string_view> services() const override { return table_->services; }

 private:
  Host& host_;
  std::shared_ptr<const ProgramTable> table_;
};

}  // namespace

Fitting programs(std::map<std::string_view, HostProgram> by_name, std::vector<std::string_view> services) {
  const auto table = std::make_shared<const ProgramTable>(ProgramTable{std::move(by_name), std::move(services)});
  return {.software = [table](Host& host) { return std::make_unique<Programs>(host, table); }};
}

}  // namespace podwave::emulator
