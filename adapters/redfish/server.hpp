#pragma once

#include <string>
#include <vector>

#include "adapters/access/web.hpp"
#include "adapters/redfish/settings.hpp"
#include "adapters/redfish/vendors.hpp"

namespace podwave::adapters::redfish {

/// One of a resource's actions.
struct Offer {
  /// Empty if there is no such action.
  std::string path;
  /// For the parameter that was asked about. Empty if the BMC does not say.
  std::vector<std::string> values;

  [[nodiscard]] bool lists(std::string_view value) const;
  [[nodiscard]] bool allows(std::string_view value) const { return !path.empty() && (values.empty() || lists(value)); }
};
io::Task<Offer> read_offer(Web& bmc, Json action, std::string parameter);

/// A server as its BMC shows it. Each action finds it anew, since a BMC's update may move anything.
class Server {
 public:
  Server(Errand& errand, const Device& its_device, const Profile& its_profile, const StepSpec* step = nullptr);
  explicit Server(Attempt& attempt);

  /// Comes before all else.
  io::Task<> discover();
  /// Reads the manager and the system again.
  io::Task<> refresh();
  /// The host's; absent if it has none.
  io::Task<Json> read_chassis();

  /// Whether the profile speaks of a GPU baseboard.
  [[nodiscard]] bool expects_baseboard() const;
  /// The baseboard's system; absent unless it answers.
  io::Task<Json> glance_at_baseboard();
  /// Empty unless the baseboard has been found, and keeps its tasks apart from the BMC's.
  [[nodiscard]] std::string baseboard_tasks_path() const;

  Web bmc;
  const Device& device;
  const Profile& profile;
  StepSettings settings;
  const VendorRules* rules = nullptr;
  Json root;
  /// The BMC itself and the host, as opposed to what it relays. There may be no host.
  Json manager;
  Json system;
  std::string manager_path;
  std::string system_path;

 private:
  io::Task<> find_system();
  io::Task<> find_manager();
  io::Task<std::string> find_baseboard();

  std::string baseboard_path_;
};

}  // namespace podwave::adapters::redfish
