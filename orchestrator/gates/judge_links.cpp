#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "orchestrator/gates/judges.hpp"
#include "orchestrator/gates/waiver.hpp"
#include "plans/base/text.hpp"

namespace podwave {
namespace {

/// Tools round a link's speed differently.
constexpr double least_share_of_link_speed = 0.99;
constexpr std::string_view errors = "errors";
constexpr std::string_view recoveries = "recoveries";

std::string link_figure(int gpu, std::size_t link, std::string_view name) {
  return fmt::format("gpu{}.link{}.{}", gpu, link, name);
}

void check_speeds(const GpuLinks& gpu, const GpuSpec& spec, Findings& findings) {
  const auto& speeds = gpu.gigabytes_per_second;
  const double least = spec.link_gigabytes_per_second * least_share_of_link_speed;
  if (std::ssize(speeds) < spec.links) {
    findings.fail("links down", fmt::format("GPU {} lists {} of {} links", gpu.index, speeds.size(), spec.links));
  }
  double at_full_speed = 0;
  for (std::size_t link = 0; link < speeds.size(); ++link) {
    if (std::ranges::count(gpu.switched_off, link) > 0) continue;
    if (speeds[link] > 0 && speeds[link] >= least) {
      ++at_full_speed;
      continue;
    }
    findings.show({link_figure(gpu.index, link, "gigabytes_per_second"), speeds[link], least});
    if (speeds[link] <= 0) {
      findings.fail("links down", fmt::format("GPU {} port {} is down", gpu.index, link));
    } else {
      findings.fail("slow links", fmt::format("GPU {} port {} runs at {} GB/s, not {}", gpu.index, link, speeds[link],
                                              spec.link_gigabytes_per_second));
    }
  }
  findings.show(
      {gpu_figure(gpu.index, "links_at_full_speed"), at_full_speed, spec.links - std::ssize(gpu.switched_off)});
}

/// Marks one GPU's counters at the first reading of a visit, and holds later readings to those marks.
class CounterCheck {
 public:
  CounterCheck(int gpu, const Marks& earlier, Findings& findings)
      : gpu_(gpu), earlier_(earlier), findings_(findings), was_read_(earlier.contains(read_mark())) {}

  /// Returns whether there was anything to compare them with. A single entry counts for all of the GPU's links.
  bool check(const std::vector<LinkCounters>& links) {
    // Nearly always there is no count, now or earlier, and so no name need be spelt out.
    const bool has_earlier_counts = std::ranges::any_of(
        earlier_, [](const auto& mark) { return mark.first.ends_with(errors) || mark.first.ends_with(recoveries); });
    for (std::size_t link = 0; link < links.size(); ++link) {
      if (!has_earlier_counts && links[link].errors == 0 && links[link].recoveries == 0) continue;
      const std::optional<std::size_t> which = links.size() == 1 ? std::nullopt : std::optional{link};
      check_one(which, errors, links[link].errors);
      check_one(which, recoveries, links[link].recoveries);
    }
    findings_.mark(read_mark(), 1);
    if (was_read_) findings_.show({gpu_figure(gpu_, "link_counters_climb"), climb_, {}, 0});
    return was_read_;
  }

 private:
  [[nodiscard]] std::string read_mark() const { return gpu_figure(gpu_, "link_counters_read"); }

  void check_one(std::optional<std::size_t> link, std::string_view counter, long count) {
    const std::string name =
        link ? link_figure(gpu_, *link, counter) : gpu_figure(gpu_, fmt::format("links.{}", counter));
    const auto marked = earlier_.find(name);
    if (count == 0 && marked == earlier_.end()) return;
    const auto now = static_cast<double>(count);
    if (!was_read_) return findings_.mark(name, now);
    const double before = marked == earlier_.end() ? 0 : marked->second;
    // A restart clears the counters. A climb never moves the mark, or the next try would pass.
    if (now < before) findings_.mark(name, now);
    if (now <= before) return;
    climb_ += now - before;
    findings_.show({name, now, {}, before});
    findings_.fail("climbing link counters",
                   fmt::format("GPU {}{}: {} climbed from {} to {}", gpu_,
                               link ? fmt::format(" port {}", *link) : "'s links", counter, before, count));
  }

  int gpu_;
  const Marks& earlier_;
  Findings& findings_;
  bool was_read_;
  double climb_ = 0;
};

/// Nothing unless the test ended well with a figure.
std::optional<double> figure_of(const BandwidthMeasurement& bandwidth) {
  const double figure = bandwidth.gigabytes_per_second.value_or(0);
  const bool counts = bandwidth.test.status == TestResult::Status::passed && std::isfinite(figure) && figure > 0;
  return counts ? std::optional{figure} : std::nullopt;
}

Verdict conclude(const BandwidthMeasurement& bandwidth, std::optional<double> least, Findings findings) {
  const auto figure = figure_of(bandwidth);
  if (figure) {
    findings.show({"bus_gigabytes_per_second", *figure, least});
    findings.mark(std::string{bandwidth_mark}, *figure);
  } else if (bandwidth.test.status == TestResult::Status::passed) {
    findings.doubt("the pod-wide test gave no figure");
  }
  return std::move(findings).verdict(
      fmt::format("{:.1f} GB/s among {}", figure.value_or(0), count_of(bandwidth.gpus, "GPU")));
}

}  // namespace

Verdict judge_links(const LinkMeasurement& links, const Standard& standard) {
  const GpuSpec& spec = standard.gpus;
  Findings findings;
  findings.check_gpu_count(links.gpus.size(), spec.count);
  for (const GpuLinks& gpu : links.gpus) check_speeds(gpu, spec, findings);
  const bool is_waived = has_waiver(links.tests, link_counters_check);
  std::string_view counters = is_waived ? "the profile leaves their counters unchecked" : "no counter climbed";
  std::size_t switched_off = 0;
  for (const GpuLinks& gpu : links.gpus) {
    switched_off += gpu.switched_off.size();
    if (is_waived) continue;
    if (gpu.counters.size() != 1 && std::ssize(gpu.counters) < spec.links) {
      findings.doubt(fmt::format("GPU {}: the error counters of its links could not be read", gpu.index));
    } else if (!CounterCheck{gpu.index, standard.earlier, findings}.check(gpu.counters)) {
      counters = "their counters are noted";
    }
  }
  findings.check_tests(links.tests);
  return std::move(findings).verdict(fmt::format(
      "{} links on each of {} {}{}; {}", spec.links, count_of(links.gpus.size(), "GPU"),
      spec.link_gigabytes_per_second > 0 ? fmt::format("at {} GB/s", spec.link_gigabytes_per_second) : "are up",
      switched_off > 0 ? fmt::format(", but for {} switched off", switched_off) : "", counters));
}

Verdict judge_bandwidth(const BandwidthMeasurement& bandwidth, const Standard& standard) {
  const double least = standard.gpus.least_bus_gigabytes_per_second;
  Findings findings;
  findings.check_tests({&bandwidth.test, 1});
  findings.show({"gpus", static_cast<double>(bandwidth.gpus), standard.pod_gpus, standard.pod_gpus});
  const auto figure = figure_of(bandwidth);
  if (figure && bandwidth.gpus != standard.pod_gpus) {
    // The launcher's doing, not the fabric's. Its figure is not the pod's, so it leaves no mark.
    findings.doubt(fmt::format("the pod-wide test ran on {} of {} GPUs", bandwidth.gpus, standard.pod_gpus));
    return std::move(findings).verdict({});
  }
  if (figure && *figure < least) {
    findings.fail("low bandwidth", fmt::format("the pod-wide test measured {:.1f} GB/s, below {}", *figure, least));
  }
  return conclude(bandwidth, least > 0 ? std::optional{least} : std::nullopt, std::move(findings));
}

Verdict judge_baseline(const BandwidthMeasurement& bandwidth, const Standard& /*standard*/) {
  Findings findings;
  findings.show({"gpus", static_cast<double>(bandwidth.gpus)});
  if (bandwidth.test.status != TestResult::Status::passed) {
    findings.doubt("the pod-wide test gave no figure: " + bandwidth.test.detail);
  }
  return conclude(bandwidth, std::nullopt, std::move(findings));
}

}  // namespace podwave
