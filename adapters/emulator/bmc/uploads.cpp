// Whether an update is taken on, and what the client hears of it.
#include "adapters/emulator/bmc/orders.hpp"
#include "adapters/emulator/bmc/resources.hpp"

namespace podwave::emulator::bmc {
namespace {

Reply unavailable() {
  Reply reply = redfish::error(503, "ServiceTemporarilyUnavailable", "The service is temporarily unavailable.");
  reply.headers.emplace_back("retry-after", update_service_path);
  return reply;
}

std::optional<Reply> refuse_if_busy(Service& service) {
  if (service.flasher().is_writing()) {
    service.tray().count(Violation::Kind::overlapping_flash, "an update was sent while firmware was being written");
  }
  if (!service.flasher().is_busy()) return {};
  return redfish::error(400, "Update.1.0.UpdateInProgress", "An update is in progress.");
}

Reply start_update(Service& service) {
  if (auto refusal = refuse_if_busy(service)) return *std::move(refusal);
  if (!service.flasher().holds_order()) return redfish::error(400, "NoOperation", "No image waits to be applied.");
  return announce(service, service.flasher().start_held());
}

Result<Order, Reply> order_in(const Service& service, const Request& request) {
  if (request.path == service.multipart_uri()) return order_by_form(service, request);
  return request.path == service.raw_uri() ? order_by_body(service, request) : order_by_address(service, request);
}

}  // namespace

bool is_update(const Service& service, const Request& request) {
  const auto paths = {service.multipart_uri(), service.raw_uri(), service.simple_uri(), start_update_path};
  return !request.path.empty() && std::ranges::count(paths, request.path) > 0;
}

std::optional<Reply> update(Service& service, const Request& request) {
  if (service.has(Quirk::no_licence) || service.has(Quirk::no_licence_to_update)) return unlicensed();
  if (service.has(Quirk::updates_disabled)) return redfish::error(400, "ServiceDisabled", "The service is disabled.");
  if (request.path == start_update_path) return start_update(service);
  if (service.once(Quirk::first_upload_cut)) return {};
  if (service.once(Quirk::first_upload_busy)) return unavailable();
  if (service.has(Quirk::dies_of_uploads)) {
    service.restart(benchmark::bmc_restart);
    return {};
  }
  auto order = order_in(service, request);
  if (!order) return order.error();
  if (auto refusal = refuse_if_busy(service)) return refusal;
  if (service.flasher().holds_order() && service.manner().only_verifies) {
    return redfish::error(400, "SMC.1.0.OemFirmwareAlreadyInUpdateMode", "The firmware is already in update mode.");
  }

  const Task& task = service.flasher().take(std::move(*order));
  if (service.once(Quirk::first_upload_unanswered)) return {};
  if (service.once(Quirk::errs_yet_accepts))
    return redfish::error(400, "InternalError", "The wait for the image timed out.");
  if (service.once(Quirk::busy_yet_accepts)) return unavailable();
  return announce(service, task);
}

}  // namespace podwave::emulator::bmc
