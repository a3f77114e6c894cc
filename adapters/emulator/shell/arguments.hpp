#pragma once

#include <string>
#include <utility>
#include <vector>

namespace podwave::emulator::shell {

/// A program's arguments. Taking the first moves no other, since each of `sudo flock timeout sh` takes a few.
class Arguments {
 public:
  Arguments() = default;
  explicit Arguments(std::vector<std::string> all) : all_(std::move(all)) {}
  Arguments(const Arguments&) = default;
  Arguments(Arguments&& other) noexcept : all_(std::move(other.all_)), taken_(std::exchange(other.taken_, 0)) {}
  Arguments& operator=(Arguments other) noexcept {
    all_.swap(other.all_);
    taken_ = other.taken_;
    return *this;
  }

  [[nodiscard]] const std::string* begin() const { return all_.data() + taken_; }
  [[nodiscard]] const std::string* end() const { return all_.data() + all_.size(); }
  [[nodiscard]] std::size_t size() const { return all_.size() - taken_; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  const std::string& operator[](std::size_t position) const { return all_[taken_ + position]; }
  [[nodiscard]] const std::string& front() const { return all_[taken_]; }
  [[nodiscard]] const std::string& back() const { return all_.back(); }

  void emplace_back(std::string argument) { all_.push_back(std::move(argument)); }
  void pop_back() { all_.pop_back(); }
  std::string take(std::size_t position) {
    std::string taken = std::move(all_[taken_ + position]);
    if (position == 0) {
      ++taken_;
    } else {
      all_.erase(all_.begin() + static_cast<std::ptrdiff_t>(taken_ + position));
    }
    return taken;
  }

 private:
  std::vector<std::string> all_;
  std::size_t taken_ = 0;
};

}  // namespace podwave::emulator::shell
