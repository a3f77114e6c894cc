#include "adapters/nvidia/nvue.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/versions.hpp"
#include "adapters/access/watch.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::nvidia {

SwitchJob parse_switch_job(long number, const Json& job) {
  using enum SwitchJob::State;
  const std::string_view state = job["state"].text();
  std::vector<std::string> said;
  for (const Json& issue : job["issue"].items())
    said.emplace_back(issue["message"] ? issue["message"].text() : issue.text());
  for (const char* key : {"status", "detail"}) said.emplace_back(job[key].text());
  std::erase(said, "");
  said.erase(std::unique(said.begin(), said.end()), said.end());
  const bool has_failed = contains(state, "error") || contains(state, "failed");
  return {.number = number,
          .state = state == "action_success" ? succeeded : (has_failed ? failed : running),
          .text = join(said, "; ")};
}

std::optional<std::string> nvos_version(const Json& images, std::string_view selector) {
  Json image = images[selector];
  const std::string_view choice = image.text();
  if (choice == "1" || choice == "2") image = images[fmt::format("partition{}", choice)];
  if (choice.starts_with("partition")) image = images[choice];
  std::string_view build = image.is_object() ? image["build-id"].text() : image.text();
  if (build.starts_with("nvos-")) build.remove_prefix(5);
  return known_version(build);
}

io::Task<std::string> SwitchTray::boot_id() {
  const io::CommandOutput output = co_await shell.run(host::boot_id_command);
  if (output.status != 0) shell.errand().give_up(fmt::format("cannot read its boot id ({})", host::describe(output)));
  co_return trim(output.out);
}

io::Task<std::vector<SwitchJob>> SwitchTray::await_rest(Attempt& attempt) {
  Watch watch = Watch::until_due(attempt);
  while (co_await watch.next()) {
    const Json listing = co_await web.read("/nvue_v1/action");
    std::vector<SwitchJob> jobs;
    for (const auto& [key, job] : listing.fields()) {
      if (const auto number = parse_integer(key)) jobs.push_back(parse_switch_job(*number, job));
    }
    if (jobs.empty() && !listing.fields().empty()) attempt.give_up("NVUE's list of jobs holds something else");
    std::ranges::sort(jobs, std::less<>{}, &SwitchJob::number);
    if (std::ranges::count(jobs, SwitchJob::State::running, &SwitchJob::state) == 0) co_return jobs;
  }
  attempt.give_up(fmt::format("a job is still running on it after {}", format_duration(attempt.action().allowed)));
}

io::Task<std::optional<SwitchJob>> SwitchTray::follow(Attempt& attempt, long number, Duration takes) {
  const std::string path = fmt::format("/nvue_v1/action/{}", number);
  Watch watch = Watch::for_effect(attempt, takes);
  while (co_await watch.next()) {
    const Answer answer = co_await web.try_get(path);
    if (answer && answer->status == 404) co_return std::nullopt;
    if (answer && answer->ok()) {
      SwitchJob job = parse_switch_job(number, answer->body);
      if (job.state != SwitchJob::State::running) co_return job;
    }
  }
  const std::string cause = web.trouble().empty() ? "it is still running" : web.trouble();
  attempt.give_up(fmt::format("job {} did not end in time: {}", number, cause));
}

io::Task<> SwitchTray::save_configuration() {
  Retries retries{web.errand()};
  for (;;) {
    const Answer answer = co_await web.send(io::Method::patch, "/nvue_v1/revision/applied",
                                            R"({"state":"save","auto-prompt":{"ays":"ays_yes"}})");
    if (is_accepted(answer)) co_return;
    if (answer) fail(answer->complaint);
    // Saving twice does no harm.
    co_await retries.after(answer.error());
  }
}

io::Task<Inventory> read_switch_firmware(Web& web) {
  const Json firmware = co_await web.read("/nvue_v1/platform/firmware");
  const auto entries = firmware.fields();
  // Taken for an inventory, it would say that nothing is installed.
  if (std::ranges::none_of(
          entries, [](const auto& entry) { return entry.second.is_object() && !entry.second.fields().empty(); }))
    web.errand().give_up("NVUE lists no firmware");
  Inventory running;
  for (const auto& field : entries) {
    running[printable(field.first, 200)] = known_version(field.second["actual-firmware"].text());
  }
  co_return running;
}

io::Task<Json> read_switch_images(Web& web) {
  const Json images = co_await web.read("/nvue_v1/system/image");
  if (!images["current"]) web.errand().give_up("NVUE names no current image");
  co_return images;
}

io::Task<> probe_switch(Probing probing) {
  Web web{probing.errand, os_of(probing.device)};
  Inventory firmware = co_await read_switch_firmware(web);
  probing.found.inventory.merge(firmware);
  co_await probe_switch_os(probing);
}

io::Task<> probe_switch_os(Probing probing) {
  Web web{probing.errand, os_of(probing.device)};
  const Json images = co_await read_switch_images(web);
  probing.found.inventory["NVOS"] = nvos_version(images, "current");
  if (const auto next = nvos_version(images, "next")) note_inactive(probing.found, "NVOS", *next);
}

}  // namespace podwave::adapters::nvidia
