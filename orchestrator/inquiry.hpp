#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "plans/fleet.hpp"

// What the engine asks of the site's own systems. No inquiry has an effect on a device.
namespace podwave {

using InquiryId = Id<struct InquiryTag>;

/// Each series' value now. An answer that is empty, stale, not a number or partial is an error.
struct CurrentValues {
  std::string query;
};

/// Each series' values from `since` up to now, no more than a minute apart. No series at all is a good answer.
struct PastValues {
  std::string query;
  Instant since;
};

/// A program on this host, run without a shell.
struct ProgramCall {
  std::vector<std::string> words;
  /// In real time.
  std::chrono::seconds timeout{};
};

/// Runs the site's `on_quarantine` hook. Any exit status but 0 is an error.
struct RepairCall {
  PodId pod;
  /// Empty for the whole pod.
  std::optional<DeviceId> device;
  std::string reason;
};

struct Inquiry {
  InquiryId id;
  std::variant<CurrentValues, PastValues, ProgramCall, RepairCall> question;
};

struct Sample {
  Instant at;
  double value = 0;
};

struct Series {
  std::vector<Label> labels;
  /// What its node label, or its pod label, names in the fleet. A device's pod is set too.
  std::optional<DeviceId> device;
  std::optional<PodId> pod;
  /// In order of time, finite, and never empty.
  std::vector<Sample> samples;
};

/// Each inquiry ends in one.
struct Finding {
  InquiryId id;
  /// Why there is no answer, if there is none.
  std::string error;
  std::vector<Series> series;
  /// Of a program that ran to its end.
  int status = 0;
  /// What the program or the server said.
  std::string output;
};

}  // namespace podwave
