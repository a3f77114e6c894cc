#pragma once

#include <map>
#include <memory>
#include <string>

#include "plans/loader/value.hpp"

namespace podwave::loader {

/// One `credentials` block, over those around it.
class Credentials {
 public:
  struct Entry {
    std::shared_ptr<const Credential> credential;
    Value written;
  };

  Credentials() = default;
  /// `outer` is null for the site's own block, and must outlive this one.
  Credentials(const Value& block, const Credentials* outer, NamedFiles named);

  /// From the nearest block that has one, where "switch.os" comes before "os". Null if none has.
  [[nodiscard]] const Entry* find(Role role, std::string_view endpoint) const;
  [[nodiscard]] const Entry* find(std::string_view key) const { return first_of(key, key); }
  /// The value of a key of this block itself.
  [[nodiscard]] Value own(std::string_view key) const;
  [[nodiscard]] const Entry* find_for_scheduler() const;
  /// Whether a mistake in a block may be why nothing is found.
  [[nodiscard]] bool is_doubtful() const { return is_doubtful_; }

 private:
  [[nodiscard]] const Entry* first_of(std::string_view specific, std::string_view general) const;

  std::map<std::string, Entry, std::less<>> entries_;
  const Credentials* outer_ = nullptr;
  bool is_doubtful_ = false;
};

bool is_user_name(std::string_view text);

}  // namespace podwave::loader
