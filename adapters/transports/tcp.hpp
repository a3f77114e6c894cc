#pragma once

#include <memory>

#include "adapters/io/descriptor_watch.hpp"
#include "adapters/io/fault.hpp"
#include "plans/base/address.hpp"
#include "plans/base/error.hpp"
#include "plans/base/files.hpp"

namespace podwave::io {

using SocketResult = Result<std::unique_ptr<Descriptor>, Fault>;

/// Connects to the first of the host's addresses that answers. Nothing blocks, not even the name look-up.
Task<SocketResult> connect_tcp(Runtime& runtime, Address address, Deadline deadline);

}  // namespace podwave::io
