#include "adapters/emulator/devices/mellanox/mellanox_tools.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/mellanox/mellanox_cards.hpp"
#include "adapters/emulator/devices/web/urls.hpp"
#include "adapters/emulator/lab_release.hpp"
#include "plans/base/concat.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

using shell::Call;
using shell::Job;

constexpr Duration burn_time = std::chrono::minutes{4};
constexpr std::string_view second_domain = "0010";

struct Card {
  std::size_t item;
  /// These are parts of the item's id.
  std::string_view family;
  std::string_view psid;
  std::string_view address;
  Luck luck;
  /// Null unless the flash holds an image that is not loaded.
  const Image* pending = nullptr;
  /// Alive while flint is writing.
  std::weak_ptr<void> burn;
  int burns_begun = 0;
  int burns_done = 0;
  bool is_missing = false;
};

struct ImageFile {
  std::string psid;
  std::string version;
};

/// The spaces that fill a column after `text`.
std::string_view padding(std::string_view text, std::size_t width) {
  constexpr std::string_view spaces = "                        ";
  return spaces.substr(0, width - std::min(width, text.size()));
}

/// flint prints its errors on its output.
int complain(const Call& call, int status, std::string_view text) {
  call.print(fmt::format("-E- {}\n", text));
  return status;
}

class FirmwareTools final : public HostSoftware {
 public:
  FirmwareTools(Host& host, int generation) : tray_(host.tray()), generation_(generation) {
    for (std::size_t item = 0; item < tray_.items().size(); ++item) {
      const Item& entry = tray_.items()[item];
      const auto fields = split(entry.id, '/');
      if (fields.size() != 3 || (fields[0] != "ConnectX" && fields[0] != "BlueField")) continue;
      cards_.push_back({item, fields[0], fields[1], fields[2], tray_.world().luck_of(tray_.name(), entry.id)});
    }
  }

  [[nodiscard]] bool has_program(std::string_view name) const override {
    return (name == "mst" || name == "flint") && !tray_.has(CardQuirk::no_firmware_tools);
  }
  Job start(Call& call) override {
    if (!call.is_root) return shell::ended_with(call.fail(1, "-E- You must be root to use this tool"));
    return call.program == "mst" ? shell::ended_with(mst(call)) : flint(call);
  }

  void on_power_on() override {
    ++starts_;
    for (Card& card : cards_) {
      card.is_missing = has(card, CardQuirk::missing_for_good) || (has(card, CardQuirk::missing_once) && starts_ == 1);
      if (card.pending == nullptr || (has(card, CardQuirk::stays_old_once) && starts_ == 1)) continue;
      tray_.activate(card.item, std::exchange(card.pending, nullptr));
    }
  }
  [[nodiscard]] std::optional<std::string> fragile_work() const override {
    return is_burning() ? std::optional<std::string>("during a burn of a network card") : std::nullopt;
  }
  [[nodiscard]] std::optional<std::string_view> unfinished_work() const override {
    if (is_burning()) return being_written;
    if (std::ranges::any_of(cards_, &Card::pending)) return awaiting_activation;
    if (std::ranges::any_of(cards_, &Card::is_missing)) return "has lost a network card";
    return {};
  }

 private:
  [[nodiscard]] bool has(const Card& card, CardQuirk quirk) const { return &card == cards_.data() && tray_.has(quirk); }
  [[nodiscard]] bool is_burning() const {
    return std::ranges::any_of(cards_, [](const Card& card) { return !card.burn.expired(); });
  }
  [[nodiscard]] const std::string& on_flash(const Card& card) const {
    return (card.pending == nullptr ? tray_.running(card.item) : *card.pending).version;
  }

  /// Those of its PCI functions, the higher first as mst lists them.
  [[nodiscard]] std::vector<std::string> addresses_of(const Card& card) const {
    if (card.is_missing) return {};
    const std::string_view first = card.address;
    std::vector<std::string> addresses{concat(first.substr(0, first.rfind('.')), ".1"), std::string(first)};
    if (tray_.has(CardQuirk::two_buses)) addresses.push_back(concat(second_domain, first.substr(first.find(':'))));
    return addresses;
  }

  [[nodiscard]] Card* card_at(std::string_view address) {
    auto card = std::ranges::find(cards_, address, &Card::address);
    if (card == cards_.end() || card->is_missing) {
      card = std::ranges::find_if(cards_,
                                  [&](const Card& one) { return std::ranges::count(addresses_of(one), address) > 0; });
    }
    return card == cards_.end() ? nullptr : &*card;
  }

  int mst(Call& call) {
    const std::string command = join(call.arguments, " ");
    if (command == "start") {
      call.print("Starting MST (Mellanox Software Tools) driver set\nLoading MST PCI configuration module - Success\n");
      return 0;
    }
    if (command != "status -v") return call.reject(1, command);
    std::string text(
        "MST modules:\n------------\n    MST PCI module is not loaded\n    MST PCI configuration module is not loaded\n"
        "PCI devices:\n------------\nDEVICE_TYPE             MST      PCI             RDMA      NET          NUMA\n");
    int port = 0;
    for (const Card& card : cards_) {
      const std::string type =
          concat(card.family, std::to_string(card.family == "ConnectX" ? generation_ : 3), "(rev:0)");
      for (const std::string& address : addresses_of(card)) {
        const std::string number = std::to_string(port++);
        append(text, type, padding(type, 24), "NA       ", address, "    mlx5_", number, padding(number, 5), "net-eth",
               number, padding(number, 6), "0\n\n");
      }
    }
    call.print(text);
    return 0;
  }

  [[nodiscard]] std::optional<ImageFile> read_image(const Call& call, const std::string& path) const {
    const shell::Opened file = call.machine->read(path, true);
    if (!file) return {};
    const std::string_view name = last_segment(path);
    for (const auto& [pattern, version] : versions_in_image(tray_.world().spec(), name, (*file)->text())) {
      const auto fields = split(pattern, '/');
      if (fields.size() == 3) return ImageFile{std::string(fields[1]), version};
      // A site's own image, of which its release tells no PSID.
      const auto card = std::ranges::find(cards_, fields[0], &Card::family);
      if (card != cards_.end()) return ImageFile{std::string(card->psid), version};
    }
    return {};
  }

  static std::string report(std::string_view version, std::string_view running, std::string_view guid,
                            std::string_view psid) {
    return concat("Image type:            FS4\nFW Version:            ", version, "\n",
                  version == running ? "" : concat("FW Version(Running):   ", running, "\n"),
                  "FW Release Date:       1.1.2026\nProduct Version:       ", running,
                  "\nDescription:           UID                GuidsNumber\nBase GUID:             ", guid,
                  padding(guid, 16), "        8\nImage VSD:             N/A\nDevice VSD:            N/A\n",
                  "PSID:                  ", psid, "\nSecurity Attributes:   secure-fw\n");
  }

  Job flint(Call& call) {
    const bool agrees = call.take_flag("-y --yes");
    const bool reactivates = call.take_flag("-ir");
    const auto device = call.take_value("-d --device");
    const auto path = call.take_value("-i --image");
    const std::string command = join(call.arguments, " ");
    const bool is_query = (command == "q" || command == "query") && device.has_value() != path.has_value();
    if (!is_query && ((command != "b" && command != "burn") || !device || !path)) co_return call.reject(1, command);

    const auto image = path ? read_image(call, *path) : std::nullopt;
    if (path && !image) co_return complain(call, 1, fmt::format("Cannot open Image: {}. No valid image found.", *path));
    if (!device) {
      call.print(report(image->version, image->version, "N/A", image->psid));
      co_return 0;
    }
    Card* card = card_at(*device);
    if (card == nullptr) co_return complain(call, 1, fmt::format("Cannot open Device: {}. No such file", *device));
    if (has(*card, CardQuirk::answers_no_query)) {
      co_return complain(call, 2, fmt::format("Failed to query Device: {}. Failed to access CR-Space", *device));
    }
    if (!is_query) co_return co_await burn(call, *card, *image, agrees, reactivates);
    const std::string guid = fmt::format("{:016x}", Random(card->item, tray_.name()).next());
    call.print(report(on_flash(*card), tray_.running(card->item).version, guid, card->psid));
    co_return 0;
  }

  Job burn(const Call& call, Card& card, ImageFile image, bool agrees, bool reactivates) {
    const auto failure = [&](int status, std::string_view cause) {
      return complain(call, status, fmt::format("Burning FS4 image failed: {}", cause));
    };
    if (!card.burn.expired()) {
      tray_.count(Violation::Kind::overlapping_flash, fmt::format("two burns of the card at {}", card.address));
      co_return failure(1, "Resource unavailable");
    }
    if (reactivates) card.pending = nullptr;
    call.print(fmt::format("\n    Current FW version on flash:  {}\n    New FW version:               {}\n",
                           on_flash(card), image.version));
    // With no terminal, its question about an image that is not newer gets no answer.
    if (!agrees && image.version <= on_flash(card)) co_return 7;
    if (image.psid != card.psid) {
      co_return complain(
          call, 1, fmt::format("PSID mismatch. Device PSID ({}) differs from image PSID ({}).", card.psid, image.psid));
    }
    if (card.pending != nullptr)
      co_return failure(1, "The firmware image was already updated on flash, pending reset.");
    if (has(card, CardQuirk::refuses_images)) co_return failure(1, "FW burn rejected: Invalid security version");

    const Component component = tray_.items()[card.item].component;
    tray_.judge_disruption("a burn of a network card");
    tray_.note_change();
    if (!is_burning()) tray_.record(Effect::Kind::flash, name_of(component));
    const auto burning = std::make_shared<bool>();
    card.burn = burning;
    const Luck::Install install = card.luck.install(burn_time);
    co_await call.machine->sleep(install.takes);
    if (++card.burns_begun == 1 && has(card, CardQuirk::burn_times_out)) co_return failure(8, "Timed out");
    if (install.fails) co_return failure(1, "MCC error");

    if (image.version != tray_.running(card.item).version) card.pending = tray_.world().image(image.version);
    // The same image on each of a tray's cards counts as one flash.
    const auto is_ahead = [&](const Card& other) {
      return other.family == card.family && other.burns_done > card.burns_done;
    };
    if (std::ranges::none_of(cards_, is_ahead)) tray_.count_flash(component);
    ++card.burns_done;
    call.print("Writing Boot image component -   OK\n-I- To load new FW run mlxfwreset or reboot machine.\n");
    co_return 0;
  }

  ComputeTray& tray_;
  int generation_;
  std::vector<Card> cards_;
  int starts_ = 0;
};

}  // namespace

std::unique_ptr<HostSoftware> make_firmware_tools(Host& host, int connectx_generation) {
  return std::make_unique<FirmwareTools>(host, connectx_generation);
}

}  // namespace podwave::emulator
