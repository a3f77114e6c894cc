#pragma once

#include "adapters/emulator/amd/network.hpp"
#include "adapters/emulator/devices/compute_tray.hpp"

namespace podwave::emulator {

/// A host's Pensando cards, and `nicctl`. Its output follows a Pollara's; the Vulcano and the DPU are our own model.
class PensandoCards final : public HostSoftware {
 public:
  /// `nic_product` is for a tray that is no twin of a scanned one.
  PensandoCards(Host& host, std::string_view nic_product);

  [[nodiscard]] bool has_program(std::string_view name) const override;
  shell::Job start(shell::Call& call) override;
  [[nodiscard]] std::optional<std::string> kernel_file(std::string_view path) const override;

  void on_power_off() override { off_since_ = tray_.now(); }
  void on_power_on() override;
  void on_power_cycle() override;
  [[nodiscard]] std::optional<std::string> fragile_work() const override;
  [[nodiscard]] std::optional<std::string_view> unfinished_work() const override;

 private:
  struct Card {
    /// In the tray's inventory, whose id is "FAMILY/SKU/ADDRESS".
    std::size_t item = 0;
    std::string uuid;
    /// In the other partition, for the card's next start.
    const Image* pending = nullptr;
    bool runs_partition_b = false;
    bool is_on_the_bus = true;
  };

  [[nodiscard]] const Item& item_of(const Card& card) const { return tray_.items()[card.item]; }
  [[nodiscard]] bool is_dpu(const Card& card) const { return item_of(card).component == Component::dpu; }
  /// The one that `-c` names, or else all. Empty if there is no such card.
  std::vector<Card*> chosen(shell::Call& call);
  void restart(Card& card);
  shell::Job update(shell::Call& call);
  shell::Job write(shell::Call& call, Card& card, const Image* image);
  shell::Job reset(shell::Call& call);

  // In nicctl_show.cpp.
  int show(shell::Call& call);
  [[nodiscard]] std::string spelt(std::string version) const;
  [[nodiscard]] std::string describe(const Card& card) const;
  [[nodiscard]] std::string describe_port(const Card& card) const;
  [[nodiscard]] std::string describe_qos(const Card& card) const;

  ComputeTray& tray_;
  std::string_view nic_product_;
  Luck luck_;
  std::vector<Card> cards_;
  /// Drawn when the first card of a kind is written, for all of them.
  Luck::Install round_{};
  bool has_misbehaved_ = false;
  bool has_qos_ = true;
  Instant off_since_;
  /// Alive while a card is written.
  std::weak_ptr<void> writing_;
};

constexpr std::string_view nicctl_item = "nicctl";

}  // namespace podwave::emulator
