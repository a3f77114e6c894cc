// amd-smi, in the shapes of three of its releases.
#include <algorithm>
#include <cctype>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "adapters/emulator/amd/amdgpu.hpp"
#include "adapters/emulator/devices/pod.hpp"
#include "adapters/emulator/to_number.hpp"
#include "plans/base/random.hpp"

namespace podwave::emulator {
namespace {

using namespace std::chrono_literals;
using enum InstinctQuirk;
using boost::json::array;
using boost::json::object;
using boost::json::value;

constexpr const char* unknown = "N/A";

value quantity(double amount, const char* unit) {
  return {{"value", static_cast<int>(amount)}, {"unit", unit}};
}

void write_text(const value& field, std::string key, std::size_t depth, std::string& text) {
  std::ranges::transform(key, key.begin(), [](unsigned char letter) { return std::toupper(letter); });
  text += fmt::format("{:{}}{}:", "", 4 * depth, key);
  const object* fields = field.if_object();
  if (fields != nullptr && fields->contains("unit")) {
    text += fmt::format(" {} {}\n", serialize(fields->at("value")), fields->at("unit").as_string().c_str());
  } else if (fields != nullptr) {
    text += '\n';
    for (const auto& one : *fields) write_text(one.value(), one.key(), depth + 1, text);
  } else if (const array* items = field.if_array()) {
    text += '\n';
    for (int number = 0; const value& item : *items)
      write_text(item, fmt::format("item {}", number++), depth + 1, text);
  } else {
    text += fmt::format(" {}\n", field.is_string() ? field.as_string().c_str() : serialize(field));
  }
}

class Smi {
 public:
  Smi(Amdgpu& driver, shell::Call& call)
      : driver_(driver),
        gpus_(driver.host().gpus()),
        call_(call),
        is_old_(driver.has(smi_of_2024)),
        as_json_(call.take_flag("--json")),
        command_(call.take()) {}

  int run() {
    if (driver_.has(smi_warns))
      call_.print("WARNING: User is missing the following required groups: [render, video].\n");
    if (driver_.gpus() == 0)
      return call_.fail(255, "ERROR:root:Unable to detect any GPU devices, check amdgpu version and module status");
    if (driver_.has(smi_errs)) return complain("Error initializing the library", 0);
    if (command_ == "set") return set();
    const std::string option = call_.take();
    if (!call_.arguments.empty()) return complain("Parameter is invalid", 194);
    array records;
    for (int gpu = 0; gpu < driver_.gpus(); ++gpu) {
      object record{{"gpu", gpu}};
      if (!describe(option, gpu, record)) return complain("Command or parameter is invalid", 193);
      records.push_back(std::move(record));
    }
    call_.print(as_json_ ? json_of(option, std::move(records)) : text_of(records));
    return 0;
  }

 private:
  int complain(const char* text, int status) {
    call_.print(fmt::format("{}{{\"error\": \"{}\", \"code\": -2}}\n", is_old_ ? "" : "AmdSmiException: ", text));
    return is_old_ ? 0 : status;
  }

  std::string json_of(const std::string& option, array records) const {
    value whole = std::move(records);
    if (!is_old_ && (command_ == "static" || command_ == "metric")) whole = object{{"gpu_data", whole}};
    if (!is_old_ && option == "-l") whole = object{{"link_status", whole}};
    if (!is_old_ && option == "-m") whole = object{{"xgmi_metric", array(1, whole)}};
    std::string text = serialize(whole);
    if (driver_.has(smi_cuts_json) && option != "--power") text.resize(text.size() * 2 / 3);
    if (driver_.has(smi_of_2026) && command_ == "list") text += "\n[{\"ai_nic\": 0, \"bdf\": \"0001:04:00.0\"}]";
    return text + '\n';
  }

  [[nodiscard]] std::string text_of(const array& records) const {
    std::string text = command_ == "xgmi" ? "LINK TABLE:\n" : "";
    for (const value& record : records) {
      const object& fields = record.as_object();
      const auto gpu = static_cast<int>(fields.at("gpu").as_int64());
      if (command_ != "xgmi") {
        for (const auto& one : fields) write_text(one.value(), one.key(), one.key() == "gpu" ? 0 : 1, text);
      } else if (fields.contains("link_metrics")) {
        text += fmt::format("GPU{}   {}.0 38 Gb/s  {:.0f} Gb/s      XGMI", gpu, Amdgpu::slot(gpu), gigabits(gpu));
      } else {
        text += fmt::format("GPU{}   {}.0", gpu, Amdgpu::slot(gpu));
        for (const value& letter : fields.at("link_status").as_array())
          text += fmt::format("  {}", letter.as_string().c_str());
      }
      text += '\n';
    }
    return text;
  }

  bool describe(const std::string& option, int gpu, object& record) const {
    const auto asks = [&](std::string_view command, std::string_view part) {
      return command_ == command && (option.empty() || option == part);
    };
    if (asks("list", "") || command_ == "xgmi") record["bdf"] = Amdgpu::slot(gpu) + ".0";
    if (asks("static", "--limit")) record["limit"] = limits(gpu);
    if (asks("static", "--ras"))
      record["ras"] = is_old_ ? value(unknown) : object{{"bad_page_threshold_exceeded", "False"}};
    // It came with ROCm 7.14, which is taken to be the first that knows a rack's fabric.
    if (asks("fabric", "") && !is_old_ && (driver_.has_ifoe() || driver_.has(smi_of_2026)))
      record["fabric"] = fabric(gpu);
    if (asks("firmware", "")) record["fw_list"] = firmware(gpu);
    if (asks("metric", "--power")) {
      record["power"] =
          object{{"socket_power", driver_.lacks_power_firmware() ? value(unknown) : quantity(driver_.watts(gpu), "W")}};
    }
    if (asks("metric", "--ecc")) {
      record["ecc"] = object{{"total_correctable_count", gpus_.memory(gpu).lifetime_corrected_errors},
                             {"total_uncorrectable_count", gpus_.memory(gpu).uncorrected_errors},
                             {"total_deferred_count", 0}};
    }
    if (asks("metric", "--ecc-blocks")) record["ecc_blocks"] = link_errors(gpu);
    if (asks("metric", "--throttle")) record["throttle"] = throttling();
    if (asks("bad-pages", "")) add_bad_pages(gpu, record);
    if (command_ != "xgmi") return record.size() > 1;
    if (option == "-m")
      record["link_metrics"] = object{{"max_bandwidth", quantity(gigabits(gpu), "Gb/s")}, {"link_type", "XGMI"}};
    if (option == "-l") record["link_status"] = link_states(gpu);
    return record.size() > 2 && !driver_.has_ifoe();
  }

  [[nodiscard]] value limits(int gpu) const {
    const value now = quantity(gpus_.power_limit(gpu), "W");
    const value least = quantity(Gpus::lowest_power_limit, "W");
    const value most = quantity(gpus_.model().power_limit, "W");
    if (is_old_) return object{{"max_power", most}, {"min_power", least}, {"socket_power", now}};
    return object{
        {"ppt0", object{{"max_power_limit", most}, {"min_power_limit", least}, {"socket_power_limit", now}}},
        {"ppt1", object{{"max_power_limit", unknown}, {"min_power_limit", unknown}, {"socket_power_limit", unknown}}}};
  }

  [[nodiscard]] value firmware(int gpu) const {
    const ComputeTray& tray = driver_.tray();
    const std::size_t item = tray.position_of(bundle_entry).value();
    const bool is_stale = driver_.has(stale_gpu_firmware) && gpu == gpus_.count() - 1;
    array list{object{{"fw_id", "CP_MEC1"}, {"fw_version", "32945"}}, object{{"fw_id", "PM"}, {"fw_version", unknown}}};
    if (!is_old_) {
      list.push_back(object{{"fw_id", "PLDM_BUNDLE"},
                            {"fw_version", (is_stale ? tray.as_found(item) : tray.running(item)).version}});
    }
    return list;
  }

  [[nodiscard]] value fabric(int gpu) const {
    object all{
        {"gpu", gpu}, {"bdf", Amdgpu::slot(gpu) + ".0"}, {"fabric_info", unknown}, {"fabric_telemetry", unknown}};
    if (!driver_.has_ifoe()) return all;
    const Pod& pod = driver_.tray().pod();
    const bool has_joined = driver_.host().is_in_fabric();
    const std::string id = shell::uuid_from(Random(0, pod.name()).next());
    all["fabric_info"] = object{{"ppod_id", has_joined ? id : "99999999-9999-9999-9999-999999999999"},
                                {"ppod_size", has_joined ? std::ssize(pod.trays()) * gpus_.model().per_tray : 0},
                                {"accel_state", has_joined ? "ACTIVE" : "UNCONFIGURED"}};
    return all;
  }

  [[nodiscard]] value link_errors(int gpu) const {
    if (driver_.has_ifoe()) return unknown;
    std::int64_t errors = 0;
    for (int link = 0; link < gpus_.model().links; ++link) errors += gpus_.link(gpu, link).errors;
    return object{
        {"XGMI_WAFL", object{{"correctable_count", errors}, {"uncorrectable_count", 0}, {"deferred_count", 0}}}};
  }

  [[nodiscard]] value throttling() const {
    object fields{{"ppt_accumulated", (driver_.tray().now() - driver_.host().powered_on_at()) / 1s}};
    for (const auto& [name, kind] :
         {std::pair{"prochot", Trouble::Kind::droop}, {"socket_thermal", Trouble::Kind::heat}}) {
      fields[fmt::format("{}_accumulated", name)] = gpus_.time_slowed_by(kind) / 1ms;
      const char* status = gpus_.trouble() == kind ? "ACTIVE" : "NOT ACTIVE";
      fields[fmt::format("{}_violation_status", name)] = is_old_ ? unknown : status;
    }
    fields["hbm_thermal_accumulated"] = unknown;
    return fields;
  }

  void add_bad_pages(int gpu, object& record) const {
    array pages;
    for (int page = 0; page < gpus_.memory(gpu).remapped_rows; ++page) {
      pages.push_back(object{{"page_address", 4096 * (page + 7)}, {"page_size", 4096}, {"status", "RESERVED"}});
    }
    record["retired"] = record["pending"] = record["un_res"] = "No bad pages found.";
    if (!pages.empty()) record["retired"] = std::move(pages);
  }

  [[nodiscard]] double gigabits(int gpu) const {
    double slowest = gpus_.model().link_speed;
    for (int link = 0; link < gpus_.model().links; ++link)
      slowest = std::min(slowest, gpus_.link(gpu, link).gigabytes_per_second);
    return 8 * slowest;
  }

  /// Towards each GPU of the board, be it dead.
  [[nodiscard]] value link_states(int gpu) const {
    array letters;
    for (int peer = 0; peer < gpus_.model().per_tray; ++peer) {
      letters.emplace_back(peer < gpus_.count() ? "U" : "D");
      if (peer == gpu) letters.back() = is_old_ ? "X" : "SELF";
    }
    return letters;
  }

  int set() {
    const bool watts_first = is_old_ || driver_.has(smi_of_2026);
    if (call_.take_flag("--help")) {
      const char* newer = watts_first ? "WATTS [PWR_TYPE]" : "PWR_TYPE WATTS";
      call_.print(fmt::format("usage: amd-smi set [-h] [-g GPU [GPU ...]] [-o {}]\n", is_old_ ? "WATTS" : newer));
      return 0;
    }
    std::vector<int> chosen;
    if (call_.take() != "-g") return complain("Parameter is invalid", 194);
    for (std::string word = call_.take(); word != "-o"; word = call_.take()) {
      const auto one = to_number<int>(word);
      if (word != "all" && (!one || *one < 0 || *one >= driver_.gpus())) return complain("Can not find a device", 195);
      for (int gpu = one.value_or(0); gpu <= one.value_or(driver_.gpus() - 1); ++gpu) chosen.push_back(gpu);
    }
    if (!watts_first && call_.take() != "ppt0") return complain("Parameter is invalid", 194);
    const auto watts = to_number<int>(call_.take());
    if (chosen.empty() || !watts || call_.take() != (driver_.has(smi_of_2026) ? "ppt0" : ""))
      return complain("Parameter is invalid", 194);
    if (!call_.is_root) return complain("Command requires elevation", 10);
    // What it does not do, it only mentions.
    const char* said = "Successfully set power cap";
    if (driver_.lacks_power_firmware()) {
      said = "[AMDSMI_STATUS_NOT_SUPPORTED] Unable to set power cap";
    } else if (*watts < Gpus::lowest_power_limit || *watts > gpus_.model().power_limit) {
      said = "Power cap must be between its least and its most";
    } else {
      if (*watts < gpus_.power_limit(chosen.at(0))) driver_.tray().judge_disruption("a lower power limit");
      for (const int gpu : chosen) gpus_.set_power_limit(gpu, *watts);
    }
    for (const int gpu : chosen) call_.print(fmt::format("GPU: {}\n    POWERCAP: {}\n\n", gpu, said));
    return 0;
  }

  Amdgpu& driver_;
  Gpus& gpus_;
  shell::Call& call_;
  bool is_old_;
  bool as_json_;
  std::string command_;
};

}  // namespace

shell::Job amd_smi(Amdgpu& driver, shell::Call& call) {
  if (driver.has(smi_hangs)) co_await call.machine->sleep(1000h);
  co_return Smi(driver, call).run();
}

}  // namespace podwave::emulator
