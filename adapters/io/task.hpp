#pragma once

#include <utility>

#include <boost/asio/awaitable.hpp>

// g++ 12 inlines Asio's `operator new` for coroutine frames, and then takes the matching `delete` for a mismatch.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmismatched-new-delete"
#endif

namespace podwave::io {

/// Name the value: g++ 12 miscompiles `co_await` by braces, lambdas or `?:`, and in a condition with no local variable.
template <class T = void>
using Task = boost::asio::awaitable<T>;

}  // namespace podwave::io
