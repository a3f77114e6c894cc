#pragma once

#include <cstddef>
#include <memory>

namespace podwave::io {

/// Makes a write to a closed connection an error, where by default it would end the process.
void ignore_broken_pipes();

/// Raises the process's limit on open files as far as is allowed and useful, and returns it.
std::size_t claim_open_files();

/// Sends each small packet at once. Requests and replies take turns, so holding one back costs a round trip.
void send_without_delay(int socket);

template <auto release>
struct Releaser {
  void operator()(auto* object) const { release(object); }
};

/// An object of a C library, with the function that frees it.
template <class T, auto release>
using Owned = std::unique_ptr<T, Releaser<release>>;

}  // namespace podwave::io
