#pragma once

#include <filesystem>
#include <string>

#include "adapters/redfish/recipe.hpp"

// The requests that hand an image to a BMC. The caller reports the intent.
namespace podwave::adapters::redfish {

/// Properties of the UpdateService that all its clients share, as JSON objects. Any may be empty.
struct SharedOptions {
  /// Each is a PATCH of its own, in this order.
  std::string claim;
  std::string apply_time;
  std::string options;
  /// Undoes the claim and the options.
  std::string release;
};
SharedOptions shared_options(const Recipe& recipe, const Json& service, bool is_forced);
/// Whether some client has claimed the HttpPushUri.
bool is_claimed(const Json& service);

/// Returns the BMC's complaint unless it has taken the change, which may be sent more than once. Empty changes nothing.
io::Task<std::string> change_service(Web& bmc, std::string change);
/// Likewise, but only if the service is still as it was `read`, and sent once.
io::Task<std::string> claim_service(Web& bmc, std::string claim, Reply read);

io::Task<Answer> deliver(Web& bmc, const Recipe& recipe, std::filesystem::path file, bool is_forced,
                         std::optional<Bandwidth> rate);

}  // namespace podwave::adapters::redfish
