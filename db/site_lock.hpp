#pragma once

#include <filesystem>

#include "plans/base/files.hpp"

namespace podwave::db {

/// The right to be a site's controller. The kernel lets go of it when its holder dies, however that happens.
class SiteLock {
 public:
  explicit SiteLock(const std::filesystem::path& database);

  /// Holds it from then on, if it is free.
  bool try_take();
  [[nodiscard]] bool is_held_elsewhere() const;

 private:
  Descriptor file_;
};

}  // namespace podwave::db
