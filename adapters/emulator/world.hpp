#pragma once

#include <array>
#include <set>
#include <span>

#include "adapters/emulator/agenda.hpp"
#include "adapters/emulator/catalogue.hpp"
#include "adapters/emulator/jobs.hpp"
#include "adapters/emulator/luck.hpp"
#include "adapters/emulator/power_meter.hpp"
#include "adapters/emulator/shell/files.hpp"
#include "adapters/emulator/site.hpp"

namespace podwave::emulator {

/// What a chip or a package manager can hold.
struct Image {
  std::string version;
  /// Orders the images of one chip. An image without one is neither older nor newer than another.
  std::optional<std::uint32_t> stamp;

  auto operator<=>(const Image&) const = default;
};

/// What all devices of a site share: time, faults, and the record of effects and violations.
class World {
 public:
  /// Violations of one kind beyond this many are not kept.
  static constexpr std::size_t violations_kept = 100;

  /// The pods of `spec` are not looked at. `last_model` is the last of theirs in the order of `Model`.
  World(io::Runtime& runtime, SiteSpec spec, Model last_model);

  [[nodiscard]] const SiteSpec& spec() const { return spec_; }
  [[nodiscard]] Instant now() const { return agenda_.now(); }
  Agenda& agenda() { return agenda_; }
  Jobs& jobs() { return jobs_; }
  shell::TextPool& texts() { return texts_; }
  [[nodiscard]] Luck luck_of(std::string_view device, std::string_view part) const;
  void end_faults() { rates_ = {}; }
  /// What is wrong with the new release on that model.
  [[nodiscard]] std::optional<BadRelease> flaw_on(Model model) const;
  /// Equal images are one object, which lives as long as the site.
  const Image* image(std::string_view version, std::optional<std::uint32_t> stamp = {});
  /// Likewise for a name or a version that every host holds.
  const std::string* intern(std::string_view text);
  /// Devices that are alike share them. `device` must last as long as the site.
  std::span<const Item> items_of(Model model, const DeviceSpec& device);

  void on_effect(std::function<void(const Effect&)> listener) { listeners_.push_back(std::move(listener)); }
  void record(Effect::Kind kind, const std::string& device, std::string_view detail = {});
  void count(Violation::Kind kind, const std::string& subject, std::string detail);
  [[nodiscard]] const std::vector<Violation>& violations() const { return violations_; }

  /// Changes the power above idle that diagnostics draw, and judges the ramp.
  void add_load(std::int64_t watts);

  /// What is down under one of the specification's limits.
  struct Tally {
    const DownLimit* limit;
    std::size_t pods = 0;
    std::size_t gpus = 0;
  };
  std::vector<Tally*> tallies_of(std::string_view pod);

  /// What tests draw under one of the specification's budgets.
  struct Draw {
    const PowerLimit* limit;
    std::int64_t watts = 0;
  };
  std::vector<Draw*> draws_of(std::string_view pod);

 private:
  SiteSpec spec_;
  Model last_model_;
  benchmark::FaultRates rates_;
  Agenda agenda_;
  shell::TextPool texts_;
  std::set<Image> images_;
  std::set<std::string, std::less<>> interned_;
  std::map<std::pair<Model, DeviceSort>, std::vector<Item>> items_;
  std::vector<std::function<void(const Effect&)>> listeners_;
  std::vector<Violation> violations_;
  std::array<std::size_t, enum_names(Violation::Kind{}).size()> counts_{};
  PowerMeter load_;
  std::optional<Instant> ramp_counted_at_;
  std::vector<Tally> tallies_;
  std::multimap<std::string_view, Tally*> tallies_by_pod_;
  std::vector<Draw> draws_;
  std::multimap<std::string_view, Draw*> draws_by_pod_;
  Jobs jobs_{*this};
};

}  // namespace podwave::emulator
