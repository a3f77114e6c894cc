#include "adapters/site/notices.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/host/shell.hpp"
#include "adapters/site/webhook.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters {
namespace {

// In real time.
constexpr std::chrono::seconds command_timeout{60};
constexpr std::chrono::seconds last_wait{10};

io::Task<DeliveryFailure> run_command(Peers& peers, const Recipient& recipient, const Notice& notice) {
  const io::Environment environment{{"PODWAVE_NOTICE", std::string{name_of(notice.kind)}},
                                    {"PODWAVE_ROLLOUT", notice.rollout},
                                    {"PODWAVE_TEXT", printable(notice.text)}};
  const io::CommandResult result =
      co_await peers.outside().programs.run_with(environment, recipient.command, command_timeout);
  if (!result) co_return host::describe_unfinished(result.error());
  if (result->status != 0) co_return host::describe(*result);
  co_return std::nullopt;
}

io::Task<DeliveryFailure> deliver(Peers& peers, const Recipient& recipient, const Notice& notice) {
  if (recipient.command.empty()) return post_to_webhook(peers, recipient, notice);
  return run_command(peers, recipient, notice);
}

}  // namespace

Notices::Notices(Peers& peers) : peers_(peers) {
  for (const Recipient& recipient : peers.fleet().notify) outboxes_.push_back({&recipient});
}

void Notices::send(const Notice& notice) {
  for (Outbox& outbox : outboxes_) {
    outbox.waiting.push_back(notice);
    if (outbox.waiting.size() == 1) peers_.outside().runtime.spawn(deliver_all(outbox));
  }
}

std::vector<std::string> Notices::undelivered(bool wait) {
  if (wait) {
    io::Runtime& runtime = peers_.outside().runtime;
    runtime.run_until(runtime.now() + last_wait * runtime.speed(), [this] {
      return std::ranges::all_of(outboxes_, [](const Outbox& outbox) { return outbox.waiting.empty(); });
    });
    for (const Outbox& outbox : outboxes_) {
      for (const Notice& notice : outbox.waiting) record_failure(*outbox.recipient, notice, "it has not answered yet");
    }
  }
  return std::exchange(failures_, {});
}

io::Task<> Notices::deliver_all(Outbox& outbox) {
  for (; !outbox.waiting.empty(); outbox.waiting.pop_front()) {
    const Notice& notice = outbox.waiting.front();
    const DeliveryFailure failure = co_await deliver(peers_, *outbox.recipient, notice);
    if (failure) record_failure(*outbox.recipient, notice, *failure);
  }
}

void Notices::record_failure(const Recipient& recipient, const Notice& notice, std::string_view cause) {
  const std::string name =
      recipient.command.empty() ? name_of_webhook(recipient) : "the command " + recipient.command.front();
  failures_.push_back(printable(
      fmt::format("the {} notice of {} did not reach {}: {}", name_of(notice.kind), notice.rollout, name, cause)));
}

}  // namespace podwave::adapters
