#pragma once

#include "adapters/emulator/bmc/service.hpp"

namespace podwave::emulator::bmc {

/// These turn a request by one of the three methods into an order, or into the reply that refuses it.
Result<Order, Reply> order_by_form(const Service& service, const Request& request);
Result<Order, Reply> order_by_body(const Service& service, const Request& request);
Result<Order, Reply> order_by_address(const Service& service, const Request& request);

}  // namespace podwave::emulator::bmc
