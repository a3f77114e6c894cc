#pragma once

#include <map>
#include <memory>

namespace podwave::cli {

/// Makes one copy of values that are equal.
template <class Value>
class SharedCopies {
 public:
  std::shared_ptr<const Value> of(const Value& value) {
    auto& held = distinct_[value];
    if (!held) held = std::make_shared<const Value>(value);
    return held;
  }

 private:
  std::map<Value, std::shared_ptr<const Value>> distinct_;
};

}  // namespace podwave::cli
