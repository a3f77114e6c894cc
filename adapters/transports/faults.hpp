#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "adapters/io/fault.hpp"
#include "plans/base/address.hpp"

// Wording that the transports share.
namespace podwave::io {

inline constexpr std::string_view timed_out = "timed out";
inline constexpr std::string_view no_such_host = "no such host";
inline constexpr std::string_view upload_stalled = "the upload stalled";
inline constexpr std::string_view closed_in_handshake = "the connection was closed during the handshake";
inline constexpr std::string_view connection_closed = "the connection was closed";

/// "connection refused", for an `errno`.
std::string describe_errno(int number);
std::string describe_excess(std::size_t limit);

/// A cause may hold a peer's text.
Fault cannot_connect(const Address& address, std::string_view cause);
Fault no_answer(const Address& address, std::string_view cause);

}  // namespace podwave::io
