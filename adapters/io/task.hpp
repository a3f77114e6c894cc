#pragma once

#include <utility>

#include <boost/asio/awaitable.hpp>

// g++ 12 inlines Asio's `operator new` for coroutine frames, and then takes the matching `delete` for a mismatch.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmismatched-new-delete"
#endif

namespace podwave::io {

/// g++ 12 miscompiles braces, lambdas and `?:` in the same expression as `co_await`: name such a value first.
template <class T = void>
using Task = boost::asio::awaitable<T>;

}  // namespace podwave::io
