#include "adapters/sonic/reboot.hpp"

#include <map>

#include <fmt/core.h>

#include "adapters/host/jobs.hpp"
#include "adapters/sonic/ports.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::sonic {
namespace {

/// The plan's order rests on where the instances ran when it was made, and two trays that look at once would each
/// find the other up.
struct Turns {
  std::map<PodId, std::weak_ptr<void>> by_pod;
};

}  // namespace

io::Task<Watch> Reboot::into(std::string image, For span, std::optional<Boot> seen) {
  image_ = std::move(image);
  span_ = span;
  fresh_ = std::move(seen);
  const std::string effect = fmt::format("restart into {}{}", image_, span == For::one_boot ? " for one boot" : "");
  std::optional<Failed> failure;
  try {
    co_return co_await restart_once(attempt_, *this, effect);
  } catch (const Failed& failed) {
    failure = failed;
  }
  const auto old_image = attempt_.seen(from);
  if (span != For::one_boot || !old_image) throw Failed(*failure);
  // If it never went down, the next stray reboot would start the trial.
  const Boot armed{.id = attempt_.seen(boot).value_or("")};
  const host::Output disarmed =
      co_await tray_.shell.try_run(tray_.script(only_during(armed) + installer("set-next-boot", *old_image)));
  if (disarmed) throw Failed(*failure);
  throw Failed(failure->kind, fmt::format("{}; a power cycle returns it to {}", failure->what(), *old_image));
}

bool Reboot::take_turn() {
  if (turn_) return true;
  std::weak_ptr<void>& holder = attempt_.peers().local().memory<Turns>().by_pod[attempt_.device().pod];
  if (!holder.expired()) return false;
  holder = turn_ = std::make_shared<bool>();
  return true;
}

io::Task<std::string> Reboot::find_hindrance(bool has_instance) {
  const Device& device = attempt_.device();
  const bool is_under_jobs = attempt_.action().is_under_jobs;
  if ((has_instance || is_under_jobs) && !take_turn()) co_return "another switch tray of the pod is restarting";
  // Also for a tray that shows no instance, since that is never certain.
  const Census others = co_await manager_.ask_each(neighbours_of(attempt_.peers().fleet(), device), instances_kept_up);
  std::string hindrance = others.shortfall(instances_kept_up, "the other trays");
  if (hindrance.empty() && is_under_jobs) hindrance = co_await find_missing_plane(attempt_, device);
  // Holding the turn meanwhile would keep out the tray whose restart could mend that.
  if (!hindrance.empty()) turn_.reset();
  co_return hindrance;
}

io::Task<Reading> Reboot::prepare() {
  if (!fresh_) {
    co_await host::await_no_job(attempt_);
    fresh_ = co_await tray_.boot();
  }
  boot_ = std::exchange(fresh_, std::nullopt).value_or(Boot());
  Reading reading = attempt_.action().before.value_or(Reading());
  reading[boot] = boot_.id;
  if (attempt_.seen(boot).value_or(boot_.id) != boot_.id) co_return reading;
  reading.try_emplace(from, boot_.images.current);
  reading[to] = image_;

  Watch watch = Watch::for_state(attempt_, attempt_.action().allowed);
  std::string hindrance;
  while (co_await watch.next()) {
    const Instance own = co_await manager_.ask(attempt_.device());
    if (own.is_there()) reading[instance] = "yes";
    hindrance = co_await find_hindrance(own.state != Instance::State::unseen);
    if (own.state == Instance::State::unseen) reading.try_emplace(instance, "no");
    if (hindrance.empty()) co_return reading;
  }
  refuse("it is not restarted, because " + hindrance);
}

io::Task<Answer> Reboot::request() {
  const std::string& fallback = span_ == For::one_boot ? boot_.images.current : image_;
  // `reboot` takes a while to stop the services. Under the jobs' lock it is waited for, and never started twice.
  const std::string script =
      fmt::format("{}{} && {} && setsid -f flock -n {} reboot </dev/null >/dev/null 2>&1", only_during(boot_),
                  installer("set-default", fallback), installer("set-next-boot", image_), host::Job().lock);
  const host::Output output = co_await tray_.shell.try_run(tray_.script(script));
  if (!output) co_return output.error();
  Reply reply{.status = output->status == 0 ? 200 : 409, .complaint = host::describe(*output)};
  co_return reply;
}

io::Task<std::optional<std::string>> Reboot::boot_mark() {
  return tray_.shell.glance_at_boot_id();
}

}  // namespace podwave::adapters::sonic
