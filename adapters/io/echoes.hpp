#pragma once

#include "adapters/io/http.hpp"

namespace podwave::io {

/// Takes a secret out of a text, also where it is spelt with the escapes of JSON or of a URL.
void blank_out(std::string_view secret, std::string& text);

/// Takes a request's credentials out of a reply that quotes them, as error pages and Redfish tasks may. Replies end up
/// in messages and in the history.
void blank_out_echoes(const HttpRequest& request, HttpResponse& response);

}  // namespace podwave::io
