#pragma once

#include <utility>

#include <boost/asio/awaitable.hpp>

namespace podwave::io {

/// g++ 12 miscompiles braces, lambdas and `?:` in the same expression as `co_await`: name such a value first.
template <class T = void>
using Task = boost::asio::awaitable<T>;

}  // namespace podwave::io
