#pragma once

#include <optional>
#include <utility>

#include "adapters/io/runtime.hpp"

namespace podwave::test {

template <class T>
io::Task<> keep_result(io::Task<T> task, std::optional<T>& result) {
  result.emplace(co_await std::move(task));
}

/// Runs the loop until the task has ended.
template <class T>
T result_of(io::Runtime& runtime, io::Task<T> task) {
  std::optional<T> result;
  runtime.complete(keep_result(std::move(task), result));
  return *std::move(result);
}

}  // namespace podwave::test
