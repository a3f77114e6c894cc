#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "plans/base/files.hpp"
#include "plans/package/package.hpp"

// What the parts of the reader share. They throw Refusal, which only read_package catches.
namespace podwave::pldm {

class Refusal : public std::runtime_error {
 public:
  Refusal(Flaw::Kind kind, const std::string& detail);

  [[nodiscard]] Flaw flaw() const { return {kind_, what()}; }

 private:
  Flaw::Kind kind_;
};

/// Takes fields off the front of some bytes.
class Cursor {
 public:
  /// `what` names the bytes in a refusal: "device record 2".
  Cursor(std::string_view bytes, std::string what) : rest_(bytes), what_(std::move(what)) {}

  std::string_view take(std::size_t size);
  template <class Number>
  Number little() {
    return static_cast<Number>(number(sizeof(Number), false));
  }
  template <class Number>
  Number big() {
    return static_cast<Number>(number(sizeof(Number), true));
  }
  /// As printable UTF-8, from one of DSP0267's string types.
  std::string text(std::uint8_t type, std::size_t size);
  /// After its type and its length.
  std::string text();

  [[nodiscard]] std::size_t left() const { return rest_.size(); }
  [[noreturn]] void refuse(std::string_view complaint) const;

 private:
  std::uint32_t number(std::size_t size, bool is_big_endian);

  std::string_view rest_;
  std::string what_;
};

/// A stretch of an open file.
struct Stretch {
  /// All of it. Throws InputError unless it is a regular file.
  static Stretch of(const podwave::Descriptor& open_file, const std::filesystem::path& name);

  /// Cut to what there is.
  [[nodiscard]] Stretch part(std::uint64_t from, std::uint64_t most = UINT64_MAX) const;
  void stream(const std::function<void(std::string_view)>& take) const;
  [[nodiscard]] std::string bytes() const;

  int file = -1;
  std::string_view name;
  std::uint64_t start = 0;
  std::uint64_t size = 0;
};

}  // namespace podwave::pldm
