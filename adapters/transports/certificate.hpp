#pragma once

#include <optional>
#include <string>

#include <curl/curl.h>

namespace podwave::io {

/// Of a transfer's peer, while it is connected: the SHA-256, as `openssl x509 -fingerprint -sha256` prints it.
std::optional<std::string> fingerprint_of_certificate(CURL* transfer);

}  // namespace podwave::io
