#include "adapters/transports/faults.hpp"

#include <cstring>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave::io {

std::string describe_errno(int number) {
  return lower_case(std::strerror(number));
}

std::string describe_excess(std::size_t limit) {
  return fmt::format("the reply is longer than {} bytes", with_commas(limit));
}

Fault cannot_connect(const Address& address, std::string_view cause) {
  return {Fault::Kind::unreachable, printable(fmt::format("cannot connect to {}: {}", to_string(address), cause))};
}

Fault no_answer(const Address& address, std::string_view cause) {
  return {Fault::Kind::lost, printable(fmt::format("no answer from {}: {}", to_string(address), cause))};
}

}  // namespace podwave::io
