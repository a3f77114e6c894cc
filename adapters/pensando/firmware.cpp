#include "adapters/pensando/firmware.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/versions.hpp"
#include "adapters/host/delivery.hpp"
#include "adapters/host/jobs.hpp"
#include "adapters/host/quoting.hpp"
#include "adapters/pensando/cards.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::pensando {
namespace {

using namespace std::chrono_literals;

/// The Reading's key for the addresses of the cards that a job was started for.
constexpr const char* cards_key = "cards";

void check_spelling(const Target& target) {
  for (const Expectation& expectation : target.expect) {
    for (const std::string& version : expectation.versions) {
      if (plain_version(version) == trim(version)) continue;
      refuse(fmt::format(R"(release {} must give {} the version "{}", not "{}")", target.release, target.component,
                         plain_version(version), version));
    }
  }
}

/// The version of nicctl that these changes install. Empty if they leave it.
std::string tools_among(std::span<const Target* const> changes) {
  for (const Target* change : changes) {
    const auto found = std::ranges::find(change->expect, tools_entry, &Expectation::pattern);
    if (found != change->expect.end()) return found->versions.front();
  }
  return {};
}

/// `are_releases` if the release has brought the tools, so that nobody can mend them.
void require_matching_tools(const std::string& tools, const Target& firmware, bool are_releases) {
  const auto matches = [&](const std::string& version) { return same_version(version, plain_version(tools)); };
  if (std::ranges::any_of(firmware.expect.front().versions, matches)) return;
  const std::string cause =
      fmt::format("firmware {} needs host tools of the same version, not nicctl {}",
                  join(firmware.expect.front().versions, " or "), tools.empty() ? "of an unknown one" : tools);
  if (are_releases) reject(cause);
  refuse(fmt::format("{}; put them in release {}", cause, firmware.release));
}

std::string addresses_of(const std::vector<Card>& cards) {
  std::vector<std::string> addresses(cards.size());
  std::ranges::transform(cards, addresses.begin(), &Card::address);
  return join(addresses, " ");
}

/// Card by card, since without `-c` the command would reach every card, the DPU too.
std::string for_each_card(const Attempt& attempt, std::string_view command, const std::vector<Card>& cards) {
  std::string script;
  for (const Card& card : cards) {
    const std::string one = fmt::format("nicctl {} -c {}", command, host::quote(card.id));
    script += fmt::format("{} || exit\n", host::time_limited(attempt.action().allowed, one));
  }
  return script;
}

/// The first of the job's cards that is gone or fails the test, and why. Empty if there is none.
template <class Find>
std::string find_among_cards(const Attempt& attempt, const std::vector<Card>& cards, Find find_flaw) {
  const std::string addresses = attempt.seen(cards_key).value_or("");
  for (const std::string_view address : words_of(addresses)) {
    const auto card = std::ranges::find(cards, address, &Card::address);
    const std::string flaw = card == cards.end() ? "is no longer listed" : find_flaw(*card);
    if (!flaw.empty()) return fmt::format("card {} {}", address, flaw);
  }
  return {};
}

/// Whether nicctl finds fault with the image itself. A rejection blames the release, so a mere mention will not do.
bool condemns_image(std::string_view complaint, int status) {
  // From here up, a status is that of `timeout`, the shell or a signal.
  constexpr int timed_out_status = 124;
  if (status >= timed_out_status) return false;
  std::string text;
  for (const std::string_view word : words_of(complaint)) {
    if (!contains(word, "/")) text += lower_case(word) + ' ';
  }
  const auto is_said = [&](std::string_view word) { return contains(text, word); };
  return is_said("image") && !is_said("timed out") && !is_said("timeout") &&
         std::ranges::any_of(words("invalid", "not valid", "not for", "incompatible", "not compatible", "mismatch",
                                   "unsupported", "not supported", "corrupt", "signature"),
                             is_said);
}

class Update {
 public:
  explicit Update(Attempt& attempt)
      : attempt_(attempt),
        target_(*attempt.action().target),
        family_(*attempt.action().component),
        runner_(attempt),
        nicctl_(runner_.shell()) {}

  io::Task<Success> run() {
    check_spelling(target_);
    auto result = co_await runner_.earlier_result();
    if (!result) {
      const std::vector<Card> cards = co_await cards_to_write();
      if (cards.empty()) co_return noted("already running");
      result = co_await write(cards);
    }
    if (const std::string complaint = complaint_in(*result); !complaint.empty()) {
      if (condemns_image(complaint, result->status)) reject("nicctl will not take the image: " + complaint);
      fail("nicctl failed: " + complaint);
    }
    const std::vector<Card> cards = co_await nicctl_.cards();
    const std::string flaw = find_among_cards(attempt_, cards, [&](const Card& card) { return flaw_of(card); });
    if (!flaw.empty()) fail("nicctl reported no error, and " + flaw);
    co_return Success();
  }

 private:
  [[nodiscard]] bool runs_target(const Card& card) const {
    return belong_to({{family_.entry_of(card), card.version}}, target_);
  }

  [[nodiscard]] std::string flaw_of(const Card& card) const {
    if (!family_.is_live) return card.is_pending ? "" : "has nothing waiting for its next start";
    if (runs_target(card) && !card.is_pending) return "";
    return card.is_pending ? "has not taken the image into use; if it needs a reset, its `activation` is not live"
                           : "runs " + card.version;
  }

  /// What waits on a card may be any version, so it is overwritten.
  io::Task<std::vector<Card>> cards_to_write() {
    std::vector<Card> cards = co_await nicctl_.cards();
    std::erase_if(cards, [&](const Card& card) {
      const auto is_meant = [&](const Expectation& one) {
        return matches_pattern(one.pattern, family_.entry_of(card));
      };
      return !family_.has(card) || std::ranges::none_of(target_.expect, is_meant);
    });
    if (cards.empty()) fail(fmt::format(R"(nicctl lists no card named "{}" for the image)", family_.products));
    for (const Family& other : families_of(*attempt_.action().profile)) {
      const auto shared = std::ranges::find_if(cards, [&](const Card& card) { return other.has(card); });
      if (other.component == family_.component || shared == cards.end()) continue;
      refuse(fmt::format(R"("{}" matches the `products` of {} too)", shared->product, other.component->name));
    }
    std::erase_if(cards, [&](const Card& card) { return runs_target(card) && !card.is_pending; });
    co_return cards;
  }

  io::Task<io::CommandOutput> write(const std::vector<Card>& cards) {
    if (!family_.is_live) {
      const std::string tools = co_await nicctl_.tools_version();
      require_matching_tools(tools, target_, !tools_among(attempt_.action().changes).empty());
    }
    host::Delivery image{attempt_, runner_.shell()};
    co_await image.send();
    const std::string script = for_each_card(attempt_, "update firmware -i " + host::quote(image.path()), cards);
    const std::string effect =
        fmt::format("write {} to {}", attempt_.image().file.filename().string(), count_of(cards.size(), "card"));
    const Reading before{{cards_key, addresses_of(cards)}};
    co_return co_await runner_.run(effect, image.tidied_after(script), before);
  }

  Attempt& attempt_;
  const Target& target_;
  Family family_;
  host::JobRunner runner_;
  Nicctl nicctl_;
};

}  // namespace

io::Task<Success> update_cards(Attempt& attempt) {
  Update update{attempt};
  co_return co_await update.run();
}

io::Task<Success> reset_cards(Attempt& attempt) {
  host::JobRunner runner{attempt};
  Nicctl nicctl{runner.shell()};
  auto result = co_await runner.earlier_result();
  if (!result) {
    const std::vector<Family> families = families_of(*attempt.action().profile);
    std::vector<Card> cards = co_await nicctl.cards();
    std::erase_if(cards, [&](const Card& card) {
      const auto is_of = [&](bool is_live) {
        return std::ranges::any_of(families,
                                   [&](const Family& one) { return one.is_live == is_live && one.has(card); });
      };
      return !card.is_pending || !is_of(false) || is_of(true);
    });
    if (cards.empty()) co_return noted("no card has firmware waiting");
    const Reading before{{cards_key, addresses_of(cards)}};
    result = co_await runner.run("reset " + count_of(cards.size(), "card"), for_each_card(attempt, "reset card", cards),
                                 before);
  }
  if (const std::string complaint = complaint_in(*result); !complaint.empty()) fail("nicctl failed: " + complaint);

  const auto find_flaw = [](const Card& card) { return card.is_pending ? "still runs its old firmware" : ""; };
  std::string flaw;
  Watch watch = Watch::for_state(attempt, attempt.duration_setting("cards_wait", 2min));
  while (co_await watch.next()) {
    const io::CommandOutput output = co_await nicctl.show("card -j");
    const auto cards = parse_cards(output);
    flaw = cards ? find_among_cards(attempt, *cards, find_flaw) : cards.error();
    if (flaw.empty()) co_return Success();
  }
  // A further attempt would find nothing left to reset.
  reject(fmt::format("after the reset, {}. A reset needs PCIe hot-plug on in the BIOS, and on some servers AER off",
                     flaw));
}

io::Task<> check_update(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                        std::vector<std::string>& problems) {
  co_await host::check_fetching(errand, device, prospects, problems);
  host::Shell shell{errand, os_of(device)};
  Nicctl nicctl{shell};
  for (const Prospect& prospect : prospects) {
    check_spelling(*prospect.target);
    if (prospect.way_back != nullptr) check_spelling(*prospect.way_back);
    if (prospect.target->image) co_await host::require_room_for(shell, *prospect.target->image);
    if (Family{*prospect.component}.is_live) continue;
    std::string tools = tools_among(prospect.changes);
    const bool are_releases = !tools.empty();
    if (!are_releases) tools = co_await nicctl.tools_version();
    require_matching_tools(tools, *prospect.target, are_releases);
  }
}

}  // namespace podwave::adapters::pensando
