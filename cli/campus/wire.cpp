#include "cli/campus/wire.hpp"

#include <span>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <boost/pfr/core.hpp>
#include <fmt/core.h>

#include "plans/planner/visit_steps.hpp"

namespace podwave::cli::wire {
namespace {

namespace json = boost::json;

template <class T, template <class...> class Template>
constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
constexpr bool is_a<Template<Arguments...>, Template> = true;

/// Writes a structure as the array of its fields, so that a new field travels without a line here.
class Packer {
 public:
  explicit Packer(const Fleet& fleet, const Plan* plan = nullptr) : fleet_(fleet), plan_(plan) {}

  template <class T>
  json::value pack(const T& value) const {
    json::array items;
    if constexpr (std::is_enum_v<T>) {
      return static_cast<int>(value);
    } else if constexpr (std::is_integral_v<T>) {
      return value;
    } else if constexpr (is_a<T, Id>) {
      return value.index();
    } else if constexpr (is_a<T, std::optional>) {
      return value ? pack(*value) : json::value();
    } else if constexpr (is_a<T, std::variant>) {
      items.emplace_back(value.index());
      items.push_back(std::visit([&](const auto& held) { return pack(held); }, value));
    } else if constexpr (is_a<T, std::pair>) {
      items.push_back(pack(value.first));
      items.push_back(pack(value.second));
    } else if constexpr (std::ranges::range<T>) {
      for (const auto& item : value) items.push_back(pack(item));
    } else if constexpr (!std::is_empty_v<T>) {
      boost::pfr::for_each_field(value, [&](const auto& field) { items.push_back(pack(field)); });
    }
    return items;
  }

  /// JSON has no NaN and no infinity.
  static json::value pack(double number) { return json::value(fmt::format("{}", number)); }
  static json::value pack(const std::string& text) { return json::value(text); }
  static json::value pack(Duration duration) { return duration.count(); }
  static json::value pack(Instant instant) { return pack(instant.time_since_epoch()); }
  [[nodiscard]] json::value pack(PodId pod) const { return pack(fleet_[pod].name); }
  [[nodiscard]] json::value pack(DeviceId device) const { return pack(fleet_[device].name); }
  static json::value pack(const Profile* profile) { return pack(profile->name); }
  static json::value pack(const StepSpec* step) { return pack(step->name); }
  static json::value pack(const Component* component) { return component != nullptr ? pack(component->name) : nullptr; }

  /// Its position in the plan's targets, followed by its previous ones.
  [[nodiscard]] json::value pack(const Target* target) const {
    if (target == nullptr) return nullptr;
    std::size_t position = 0;
    for (const auto* targets : {&plan_->targets, &plan_->previous}) {
      for (const Target& one : *targets) {
        if (&one == target) return position;
        ++position;
      }
    }
    throw std::logic_error{"an action's target is not in its plan"};
  }

 private:
  const Fleet& fleet_;
  const Plan* plan_;
};

class Unpacker {
 public:
  explicit Unpacker(const Fleet& fleet, const Plan* plan = nullptr) : fleet_(fleet), plan_(plan) {}

  template <class T>
  T unpack(const json::value& packed) {
    T value{};
    read(packed, value);
    return value;
  }

 private:
  template <class T>
  void read(const json::value& packed, T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(packed.to_number<int>());
    } else if constexpr (std::is_integral_v<T>) {
      value = packed.to_number<T>();
    } else if constexpr (is_a<T, Id>) {
      value = T{packed.to_number<std::size_t>()};
    } else if constexpr (is_a<T, std::optional>) {
      if (!packed.is_null()) value = unpack<typename T::value_type>(packed);
    } else if constexpr (is_a<T, std::variant>) {
      read_alternative(packed, value);
    } else if constexpr (is_a<T, std::map>) {
      for (const json::value& entry : packed.as_array())
        value.emplace(unpack<typename T::key_type>(entry.at(0)), unpack<typename T::mapped_type>(entry.at(1)));
    } else if constexpr (std::ranges::range<T>) {
      for (const json::value& item : packed.as_array()) value.insert(value.end(), unpack<typename T::value_type>(item));
    } else if constexpr (!std::is_empty_v<T>) {
      // In place of the defaults that it was made with.
      boost::pfr::for_each_field(
          value, [&]<class Field>(Field& field, std::size_t index) { field = unpack<Field>(packed.at(index)); });
    }
  }

  template <class... Alternatives>
  void read_alternative(const json::value& packed, std::variant<Alternatives...>& value) {
    auto to_skip = packed.at(0).to_number<int>();
    ((to_skip-- == 0 ? void(value = unpack<Alternatives>(packed.at(1))) : void()), ...);
  }

  static void read(const json::value& packed, bool& flag) { flag = packed.as_bool(); }
  static void read(const json::value& packed, double& number) {
    number = std::strtod(packed.as_string().c_str(), nullptr);
  }
  static void read(const json::value& packed, std::string& text) { text = packed.as_string(); }
  static void read(const json::value& packed, Duration& duration) { duration = Duration{packed.as_int64()}; }
  static void read(const json::value& packed, Instant& instant) { instant = Instant{Duration{packed.as_int64()}}; }
  void read(const json::value& packed, PodId& pod) { pod = known(fleet_.find_pod(packed.as_string()), packed); }
  void read(const json::value& packed, DeviceId& id) { id = known(fleet_.find_device(packed.as_string()), packed); }

  // An action names its profile before these others.
  void read(const json::value& packed, const Profile*& profile) {
    profile = profile_ = plan_->profiles.at(unpack<std::string>(packed)).get();
  }
  void read(const json::value& packed, const StepSpec*& step) {
    step = visit_steps::find(*profile_, packed.as_string());
    if (step == nullptr) throw std::logic_error{"an action's step is not in its plan"};
  }
  void read(const json::value& packed, const Component*& component) {
    if (!packed.is_null()) component = profile_->component(packed.as_string());
  }
  void read(const json::value& packed, const Target*& target) {
    if (packed.is_null()) return;
    const auto position = packed.to_number<std::size_t>();
    const std::size_t goals = plan_->targets.size();
    target = position < goals ? &plan_->targets[position] : &plan_->previous.at(position - goals);
  }

  template <class Id>
  static Id known(std::optional<Id> id, const json::value& name) {
    if (!id) throw InputError{fmt::format("the fleet files differ: one of them lacks {}", name.as_string().c_str())};
    return *id;
  }

  const Fleet& fleet_;
  const Plan* plan_;
  const Profile* profile_ = nullptr;
};

json::value parse(std::string_view text) {
  json::parse_options options;
  options.allow_invalid_utf8 = true;
  return json::parse(text, {}, options);
}

/// A worker with an old fleet file must not take one device for another.
std::string addresses_of(std::span<const DeviceId> devices, const Fleet& fleet) {
  std::string text;
  for (const DeviceId id : devices) {
    for (const auto* endpoint : {&fleet[id].bmc, &fleet[id].os})
      text +=
          *endpoint ? fmt::format("{}:{}:{} ", (*endpoint)->host, (*endpoint)->https_port, (*endpoint)->ssh_port) : " ";
  }
  return text;
}

std::vector<DeviceId> devices_of(const Action& action) {
  std::vector<DeviceId> devices = action.members;
  if (action.device) devices.push_back(*action.device);
  return devices;
}

json::value open_order(std::string_view text) {
  json::value order = parse(text);
  if (const json::string& version = order.at(0).as_string(); version != PODWAVE_VERSION) {
    throw InputError{fmt::format("its worker runs podwave {}, and was asked by {}; run the same one everywhere",
                                 PODWAVE_VERSION, version.c_str())};
  }
  return order;
}

void require_addresses(const json::value& order, std::span<const DeviceId> devices, const Fleet& fleet) {
  if (order.at(1).as_string() != addresses_of(devices, fleet))
    throw InputError{"its worker's fleet file gives other addresses; put the same fleet.yaml on every host"};
}

}  // namespace

std::string encode(const Action& action, RolloutId rollout, const Plan& plan, const Fleet& fleet) {
  return json::serialize(json::array{PODWAVE_VERSION, addresses_of(devices_of(action), fleet), rollout.index(),
                                     Packer{fleet, &plan}.pack(action)});
}

Action decode_action(std::string_view text, const std::function<const Plan&(RolloutId)>& plan_of, const Fleet& fleet) {
  const json::value order = open_order(text);
  auto action = Unpacker{fleet, &plan_of(RolloutId{order.at(2).to_number<std::size_t>()})}.unpack<Action>(order.at(3));
  require_addresses(order, devices_of(action), fleet);
  return action;
}

std::string encode(const Errand& errand, const Fleet& fleet) {
  return json::serialize(json::array{PODWAVE_VERSION, addresses_of(errand.devices, fleet), Packer{fleet}.pack(errand)});
}

Errand decode_errand(std::string_view text, const Fleet& fleet) {
  const json::value order = open_order(text);
  auto errand = Unpacker{fleet}.unpack<Errand>(order.at(2));
  require_addresses(order, errand.devices, fleet);
  return errand;
}

std::string encode(const ActionReport& report, const Fleet& fleet) {
  return json::serialize(Packer{fleet}.pack(report));
}

ActionReport decode_report(std::string_view text, const Fleet& fleet) {
  return Unpacker{fleet}.unpack<ActionReport>(parse(text));
}

std::string encode(const Reading& reading, const Fleet& fleet) {
  return json::serialize(Packer{fleet}.pack(reading));
}

Reading decode_reading(std::string_view text, const Fleet& fleet) {
  return Unpacker{fleet}.unpack<Reading>(parse(text));
}

std::string encode(const Findings& findings, const Fleet& fleet) {
  return json::serialize(Packer{fleet}.pack(findings));
}

Findings decode_findings(std::string_view text, const Fleet& fleet) {
  return Unpacker{fleet}.unpack<Findings>(parse(text));
}

}  // namespace podwave::cli::wire
