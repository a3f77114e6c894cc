#pragma once

#include <span>
#include <string>
#include <string_view>

namespace podwave::emulator::bmc {

/// A JSON object, written member by member.
class Fields {
 public:
  /// `value` is JSON already.
  Fields& json(std::string_view name, std::string_view value);
  Fields& text(std::string_view name, std::string_view value);
  Fields& flag(std::string_view name, bool value) { return json(name, value ? "true" : "false"); }
  Fields& words(std::string_view name, std::span<const std::string_view> values);
  Fields& link(std::string_view name, std::string_view path);
  Fields& object(std::string_view name, const Fields& value) { return json(name, value.str()); }
  /// An array of that one.
  Fields& list(std::string_view name, std::string_view item);
  Fields& oem(std::string_view maker, const Fields& value) { return object("Oem", Fields().object(maker, value)); }
  Fields& add(const Fields& more);
  Fields& status(std::string_view health = "OK", std::string_view state = "Enabled");

  [[nodiscard]] std::string str() const { return '{' + members_ + '}'; }

  /// Begins a resource, whose id is the end of its path. So is its name, if that is empty.
  static Fields resource(std::string_view path, std::string_view type, std::string_view name = {});

 private:
  std::string members_;
};

/// "PATH/NAME".
std::string below(std::string_view path, std::string_view name);

}  // namespace podwave::emulator::bmc
