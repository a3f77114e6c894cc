#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/access/attempt.hpp"
#include "adapters/host/shell.hpp"

namespace podwave::adapters {
struct Prospect;
}

namespace podwave::adapters::host {

/// Puts the action's image on a host, or has the host fetch it, in a folder that only the login and root can enter.
class Delivery {
 public:
  static constexpr const char* usual_volume = "/var/lib";

  /// `volume` is a folder that the host has, and that only root can write.
  Delivery(Attempt& attempt, Shell& shell, std::string volume = usual_volume);

  /// The same for every attempt and step with this image. It ends in the image's own name, made plain.
  [[nodiscard]] const std::string& path() const { return path_; }

  /// Returns once the host has a copy with the release's digest, and whether that had to be sent. Its intent adds
  /// "delivered" to the last Reading. Not while a job may be reading the file.
  io::Task<bool> send();
  /// A job's script that also removes the copy, however it ends, and keeps its exit status.
  [[nodiscard]] std::string tidied_after(std::string_view script) const;
  /// For where no job does. A copy that is left behind fails nothing.
  io::Task<> tidy();

 private:
  [[nodiscard]] bool is_intact(const io::CommandOutput& digest) const;
  [[nodiscard]] std::string quoted_part() const;
  [[nodiscard]] std::string removal() const;
  io::Task<> prepare(bool will_fetch);
  /// Makes the folder, runs that command, and returns the free bytes.
  io::Task<std::uint64_t> clear(std::string removing);
  io::Task<> copy();
  io::Task<> fetch(std::string url);

  Attempt& attempt_;
  Shell& shell_;
  std::string volume_;
  std::string folder_;
  std::string path_;
};

/// For `preflight`: adds a problem if the host is to fetch one of these images, and lacks the programs for that.
io::Task<> check_fetching(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                          std::vector<std::string>& problems);
/// For `preflight`: refuses unless the volume could take the image.
io::Task<> require_room_for(Shell& shell, const Image& image, std::string volume = Delivery::usual_volume);

}  // namespace podwave::adapters::host
