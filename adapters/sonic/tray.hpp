#pragma once

#include <optional>
#include <string>
#include <vector>

#include "adapters/host/shell.hpp"
#include "adapters/sonic/output.hpp"

namespace podwave::adapters::sonic {

/// Each image has a root file system of its own, and all of them share this one.
constexpr const char* shared_volume = "/host";
constexpr const char* notes_folder = "/host/podwave";
/// Names an image from before its install until podwave has found it whole. The installer cannot tell.
constexpr const char* unfinished_note = "/host/podwave/unfinished";
constexpr std::string_view unfinished_label = "Unfinished: ";

/// What a tray runs, and could run.
struct Boot {
  std::string id;
  Images images;
  /// Empty if there is none.
  std::string unfinished;
};

/// One SONiC switch tray, over SSH.
class Tray {
 public:
  Tray(Errand& errand, const Device& device) : shell(errand, os_of(device)) {}

  /// As one command, with root's rights.
  [[nodiscard]] std::string script(std::string_view text) const;

  /// Tries until the tray answers, within the errand's patience.
  io::Task<Boot> boot();
  /// One try each. The ports are empty while it lists none.
  io::Task<std::optional<Boot>> glance_at_boot();
  io::Task<Ports> glance_at_ports();

  /// Makes every later boot start this image. Fails if the tray has restarted since `seen`. Needs an intent.
  io::Task<> pin(Boot seen, std::string image);

  host::Shell shell;
};

/// The start of a script that must do nothing once the tray has restarted.
std::string only_during(const Boot& boot);
/// `sonic-installer` with one image.
std::string installer(std::string_view verb, std::string_view image);

bool is_wanted(const Action& action, std::string_view image);
/// The running image if the action wants it, or else a listed one that it wants, or else nothing.
std::string wanted_image(const Action& action, const Images& images);

/// Those of the pod that are not absent.
std::vector<const Device*> switch_trays_of(const Fleet& fleet, PodId pod);
std::vector<const Device*> neighbours_of(const Fleet& fleet, const Device& tray);

}  // namespace podwave::adapters::sonic
