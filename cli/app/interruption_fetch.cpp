#include "cli/app/interruption_fetch.hpp"

#include "cli/exit_code.hpp"
#include "orchestrator/gates/interruption_series.hpp"

namespace podwave::cli {
namespace {

constexpr std::string_view source = "prometheus";
/// Samples may reach the server this long after their time.
constexpr Duration overlap = std::chrono::minutes{5};

/// The inquiry has a deadline of its own.
Finding await_finding(World& world, InquiryId id) {
  for (;;) {
    for (Report& report : world.adapters().wait(world.now() + std::chrono::minutes{1})) {
      if (auto* finding = std::get_if<Finding>(&report); finding != nullptr && finding->id == id)
        return std::move(*finding);
    }
  }
}

}  // namespace

bool has_interruptions_query(const Fleet& fleet) {
  return fleet.prometheus && !fleet.prometheus->interruptions.empty();
}

Fetched fetch_interruptions(World& world, const Fleet& fleet, db::Database& database, Instant since) {
  const db::Watch watch{since, world.now(), std::string{source}};
  // No rollout's inquiry, of which a rehearsal may have left some, has this id.
  const InquiryId id{std::numeric_limits<std::uint32_t>::max()};
  world.adapters().inquire({id, PastValues{fleet.prometheus->interruptions, since}});
  const Finding finding = await_finding(world, id);
  if (const std::string cause = why_no_interruptions(finding); !cause.empty())
    throw DeviceTrouble{"the `interruptions` query failed, so nothing was kept: " + cause};
  const auto events = interruptions_in(finding, *fleet.prometheus);
  return {db::log_interruptions(database.connection(), fleet, events, watch, world.now()), watch};
}

std::optional<Instant> where_fetch_left_off(Site& site) {
  const auto until = site.has_history() ? db::watched_until(site.database().connection(), source) : std::nullopt;
  return until ? std::optional{*until - overlap} : std::nullopt;
}

}  // namespace podwave::cli
