#include "adapters/operations.hpp"

#include "adapters/host/packages.hpp"

namespace podwave::adapters::host {

namespace {

std::vector<std::string> package_tools(const Prospect& prospect) {
  std::vector<std::string> tools;
  if (!prospect.setting("services").empty()) tools.emplace_back("systemctl");
  if (!prospect.setting("dkms").empty()) tools.emplace_back("dkms");
  return tools;
}

io::Task<> check_packages(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                          std::vector<std::string>& /*problems*/) {
  Shell shell{errand, os_of(device)};
  for (const Prospect& prospect : prospects) co_await simulate_install(shell, *prospect.target);
}

}  // namespace

OperationTable offered_operations() {
  using enum OperationInfo::Kind;
  return {

      {"packages.install",
       {.info = {.kind = component_step, .settings = {"services", "dkms"}, .uses_os = true},
        .run = install_packages,
        .tools = "flock setsid apt-get apt-mark dpkg dpkg-query",
        .more_tools = package_tools,
        .check = check_packages}},
  };
}

}  // namespace podwave::adapters::host
