#pragma once

#include "adapters/io/http.hpp"

namespace podwave::io {

/// Takes a request's credentials out of a reply that quotes them, as error pages and Redfish tasks may. Replies end up
/// in messages and in the history.
void blank_out_echoes(const HttpRequest& request, HttpResponse& response);

}  // namespace podwave::io
