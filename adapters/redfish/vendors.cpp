#include "adapters/redfish/vendors.hpp"

#include <algorithm>
#include <array>

#include "adapters/access/parsing.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {
namespace {

using Targets = VendorRules::Targets;
using Force = VendorRules::Force;

constexpr VendorRules standard;

constexpr std::array vendors{
    VendorRules{.maker = "advantech", .restart = BmcRestart::itself},
    VendorRules{.maker = "ami",
                .targets = Targets::left_out,
                .apply_time = ApplyTime::none,
                .force = Force::service_property,
                .restart = BmcRestart::on_request},
    VendorRules{.maker = "dell",
                .immediate_restarts_host = true,
                .force = Force::none,
                .restart = BmcRestart::itself,
                .private_push = "Dell's push in two steps",
                .foreign_package = ".bin",
                .jobs = "/Jobs"},
    VendorRules{.maker = "hpe",
                .apply_time = ApplyTime::none,
                .force = Force::none,
                .restart = BmcRestart::itself,
                .private_push = "iLO's private upload form"},
    VendorRules{.maker = "lenovo", .restart = BmcRestart::on_request, .protects_everything = true},
    VendorRules{.maker = "nvidia", .restart = BmcRestart::on_request, .reports_os_running = true},
    VendorRules{.maker = "openbmc", .targets = Targets::entry, .force = Force::none, .pushes_only_bmc = true},
    VendorRules{.maker = "supermicro",
                .targets = Targets::related,
                .apply_time = ApplyTime::on_start_request,
                .force = Force::none,
                .restart = BmcRestart::itself,
                .preserve_key = "Supermicro",
                .baseboard_trees = "/redfish/v1/Oem/Supermicro",
                .activates_by_dc_cycle = true},
};

const VendorRules* named_in(std::string_view text) {
  const std::string name = lower_case(text);
  const std::vector<std::string_view> pieces = words_of(name);
  const auto found = std::ranges::find_first_of(vendors, pieces, {}, &VendorRules::maker);
  return found == vendors.end() ? nullptr : &*found;
}

}  // namespace

const VendorRules& rules_for(const Json& root, const Json& system, const Json& manager) {
  std::vector<std::string_view> names{root["Vendor"].text()};
  for (const auto& [key, value] : root["Oem"].fields()) names.push_back(key);
  names.push_back(manager["Model"].text());
  if (root["Vendor"].text().empty()) names.push_back(system["Manufacturer"].text());
  for (const std::string_view name : names) {
    if (const VendorRules* rules = named_in(name)) return *rules;
  }
  return standard;
}

}  // namespace podwave::adapters::redfish
