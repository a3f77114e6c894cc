#include "adapters/mellanox/burn.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/host/delivery.hpp"
#include "adapters/host/jobs.hpp"
#include "adapters/host/quoting.hpp"
#include "adapters/mellanox/cards.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::mellanox {
namespace {

using host::quote;

/// What a card answers to an image that it will never take.
constexpr auto rejections = words("psid mismatch", "rejected", "not signed", "not applicable", "not secured",
                                  "digest in the signature", "debug token");

bool holds(const Card& card, const Target& target) {
  const Inventory flash{{card.id(), card.firmware.version}};
  return std::ranges::all_of(target.expect, [&](const Expectation& expectation) {
    const Target part{.expect = {expectation}};
    return !matches_pattern(expectation.pattern, card.id()) || part.is_met_by(flash);
  });
}

/// Those of the target's cards whose flash does not hold its version.
io::Task<std::vector<Card>> cards_to_burn(host::Shell& shell, const Action& action) {
  Cards cards = co_await read_cards(shell);
  if (!cards.trouble.empty()) refuse(cards.trouble);
  for (const Card& card : cards.list) {
    if (!card.firmware.is_read() && matches_pattern(action.component->inventory_id, card.id())) {
      fail(fmt::format("flint cannot query {}: {}", card.address, card.firmware.error));
    }
  }
  std::erase_if(cards.list, [&](const Card& card) {
    return std::ranges::none_of(action.target->expect, [&](const Expectation& expectation) {
      return matches_pattern(expectation.pattern, card.id());
    });
  });
  if (cards.list.empty()) fail(fmt::format("it has no card {}", action.target->expect.front().pattern));
  std::erase_if(cards.list, [&](const Card& card) { return holds(card, *action.target); });
  co_return std::move(cards.list);
}

/// Why the image is not for these cards; empty if it is.
std::string misfit(const Firmware& image, const std::vector<Card>& cards, const Target& target) {
  if (!image.is_read()) return fmt::format("is no firmware image that flint can read: {}", image.error);
  for (Card card : cards) {
    if (card.firmware.psid != image.psid) {
      return fmt::format("is for PSID {}, and the card at {} has {}; give each PSID a variant with its own image",
                         image.psid, card.address, card.firmware.psid);
    }
    card.firmware.version = image.version;
    if (!holds(card, target)) {
      return fmt::format("holds version {}, and the release says {}", image.version, join(target.wanted_versions()));
    }
  }
  return "";
}

io::Task<> deliver_for(Attempt& attempt, host::Shell& shell, host::Delivery& image, const std::vector<Card>& cards) {
  co_await image.send();
  const io::CommandOutput query = co_await shell.run(shell.as_root("flint -i " + quote(image.path()) + " query"));
  const std::string reason = misfit(parse_query(query.out), cards, *attempt.action().target);
  if (reason.empty()) co_return;
  co_await image.tidy();
  reject(fmt::format("{} {}", attempt.image().file.filename().string(), reason));
}

/// All cards at once. Prints "@ ADDRESS STATUS" and flint's last words for each.
std::string burn_script(const std::vector<Card>& cards, const std::string& image, const std::string& folder) {
  std::string starts = "mst start >/dev/null\n";
  std::string ends;
  for (std::size_t index = 0; index < cards.size(); ++index) {
    const Card& card = cards[index];
    const std::string log = quote(fmt::format("{}/{}", folder, card.address));
    // A card takes no image while another waits for the reset, so the running one is first made current again.
    starts += fmt::format("flint -d {} -i {} --yes {}burn >{} 2>&1 &\nburn{}=$!\n", quote(card.address), quote(image),
                          card.firmware.is_pending() ? "-ir " : "", log, index);
    ends += fmt::format("wait $burn{}\necho @ {} $?\ntail -c 400 {}\necho\n", index, quote(card.address), log);
  }
  return starts + ends;
}

Failure explain_card(const Card& card, const io::CommandOutput& job) {
  const std::string heading = fmt::format("@ {} ", card.address);
  const auto start = job.out.find(heading);
  if (start == std::string::npos) return {.message = fmt::format("it was not burnt ({})", host::describe(job))};
  std::string_view section = std::string_view{job.out}.substr(start + heading.size());
  section = section.substr(0, section.find("\n@ "));
  const std::string_view status = section.substr(0, section.find('\n'));
  return explain_burn(static_cast<int>(parse_integer(status).value_or(1)), section.substr(status.size()));
}

}  // namespace

Failure explain_burn(int status, std::string_view output) {
  using enum Failure::Kind;
  const auto error = output.rfind("-E-");
  const std::string said = printable(trim(output.substr(error == std::string_view::npos ? 0 : error)), 300);
  const auto failure = [&](Failure::Kind kind, std::string_view meaning) {
    return Failure{kind, fmt::format("flint {} (exit {}): {}", meaning, status, said)};
  };
  const std::string lowered = lower_case(said);
  const auto is_said = [&](std::string_view phrase) { return contains(lowered, phrase); };
  switch (status) {
    case 0:
      return failure(passing, "reported success, and the flash holds another version");
    case 2:
      return failure(passing, "could not query the card");
    case 7:
      return failure(rejected, "aborted the burn");
    case 8:
      return failure(passing, "timed out");
    case 126:
    case 127:
      return failure(refused, "could not be run");
    default:
      // "FW burn rejected: Internal error" is the card's trouble, and not the image's.
      if (std::ranges::none_of(rejections, is_said) || is_said("internal error")) return failure(passing, "failed");
      return failure(rejected, "was refused the image");
  }
}

io::Task<Success> copy_image(Attempt& attempt) {
  host::Shell shell{attempt, os_of(attempt.device())};
  const std::vector<Card> cards = co_await cards_to_burn(shell, attempt.action());
  if (cards.empty()) co_return noted("its cards hold that version");
  host::Delivery image{attempt, shell};
  co_await deliver_for(attempt, shell, image, cards);
  co_return Success();
}

io::Task<Success> burn_cards(Attempt& attempt) {
  host::JobRunner runner{attempt};
  host::Delivery image{attempt, runner.shell()};
  auto result = co_await runner.earlier_result();
  if (!result) {
    const std::vector<Card> cards = co_await cards_to_burn(runner.shell(), attempt.action());
    if (cards.empty()) co_return noted("already burnt");
    co_await deliver_for(attempt, runner.shell(), image, cards);
    std::string effect =
        fmt::format("burn {} on {}", attempt.image().file.filename().string(), count_of(cards.size(), "card"));
    std::string script = image.tidied_after(burn_script(cards, image.path(), runner.job().folder()));
    result = co_await runner.run(std::move(effect), std::move(script));
  }
  // The flash has the last word, whatever flint said.
  const std::vector<Card> left = co_await cards_to_burn(runner.shell(), attempt.action());
  if (left.empty()) co_return Success();
  const Failure failure = explain_card(left.front(), *result);
  const std::string others = left.size() == 1 ? "" : fmt::format(" and {} more", left.size() - 1);
  throw Failed(failure.kind, fmt::format("the card at {}{}: {}", left.front().address, others, failure.message));
}

}  // namespace podwave::adapters::mellanox
