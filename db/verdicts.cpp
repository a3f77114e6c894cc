#include "db/verdicts.hpp"

#include <fmt/core.h>
#include <zstd.h>

#include "db/encodings.hpp"
#include "plans/base/text.hpp"

namespace podwave::db {
namespace {

constexpr int fastest_level = 1;

std::string head_and_tail(std::string_view text) {
  constexpr std::size_t kept = Verdicts::most_output / 2;
  return fmt::format("{}\n[{} bytes are left out here]\n{}", text.substr(0, kept), with_commas(text.size() - 2 * kept),
                     text.substr(text.size() - kept));
}

/// Over a device's GPUs. Nothing if no figure has such a name.
std::optional<double> sum_of(const std::vector<Figure>& figures, std::string_view name_ending) {
  std::optional<double> sum;
  for (const Figure& figure : figures) {
    if (figure.name.ends_with(name_ending)) sum = sum.value_or(0) + figure.value;
  }
  return sum;
}

std::vector<StoredVerdict> read_all(Rows& rows) {
  std::vector<StoredVerdict> found;
  std::string_view figures;
  for (StoredVerdict row; read_verdict(rows, row, figures);) {
    row.verdict.figures = decode_figures(figures);
    found.push_back(row);
  }
  return found;
}

}  // namespace

bool read_verdict(Rows& rows, StoredVerdict& row, std::string_view& figures) {
  return rows.next(row.id, row.at, row.rollout, row.gate, row.step, row.platform, row.pod, row.device, row.serial,
                   row.verdict.kind, row.verdict.fault, row.verdict.detail, figures);
}

std::string Verdicts::compressed(std::string_view text) {
  if (text.empty()) return {};
  if (!compressor_) compressor_.reset(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!compressor_) throw std::bad_alloc{};
  std::string bytes(ZSTD_compressBound(text.size()), '\0');
  const std::size_t size =
      ZSTD_compressCCtx(compressor_.get(), bytes.data(), bytes.size(), text.data(), text.size(), fastest_level);
  if (ZSTD_isError(size) != 0) throw connection_.error(ZSTD_getErrorName(size));
  bytes.resize(size);
  return bytes;
}

void Verdicts::record(const VerdictGiven& given, Instant at) {
  const Verdict& verdict = given.verdict;
  const std::string_view device = given.device ? fleet_[*given.device].name : std::string_view{};
  const std::string_view pod = given.pod ? fleet_[*given.pod].name : std::string_view{};
  const std::string output =
      given.output.size() > most_output ? compressed(head_and_tail(given.output)) : compressed(given.output);
  connection_.run(
      "INSERT INTO verdicts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, coalesce((SELECT serial FROM sightings "
      "WHERE device = ? AND serial != '' ORDER BY id DESC LIMIT 1), ''), ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      at, given.rollout, given.gate, given.step, given.platform, pod, device, device, verdict.kind,
      printable(verdict.fault), printable(verdict.detail), encode(verdict.figures),
      sum_of(verdict.figures, ".remapped_rows"), sum_of(verdict.figures, ".lifetime_uncorrected_errors"),
      sum_of(verdict.figures, "host.corrected_errors"), sum_of(verdict.figures, ".sustained_watts"), Blob{output});
}

std::vector<StoredVerdict> Verdicts::of_device(std::string_view device) {
  auto rows = connection_.query("SELECT * FROM verdicts WHERE device = ? AND device != '' ORDER BY id", device);
  return read_all(rows);
}

std::vector<StoredVerdict> Verdicts::of_pod(std::string_view pod) {
  auto rows = connection_.query("SELECT * FROM verdicts WHERE pod = ? AND device = '' ORDER BY id", pod);
  return read_all(rows);
}

std::vector<StoredVerdict> Verdicts::of_rollout(RolloutId rollout) {
  auto rows = connection_.query("SELECT * FROM verdicts WHERE rollout = ? ORDER BY id", rollout);
  return read_all(rows);
}

std::string output_of(Connection& connection, const StoredVerdict& stored) {
  std::string bytes;
  connection.query("SELECT output FROM verdicts WHERE id = ?", stored.id).next(bytes);
  if (bytes.empty()) return {};
  std::string text(2 * Verdicts::most_output, '\0');
  const std::size_t size = ZSTD_decompress(text.data(), text.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) {
    throw connection.error(fmt::format("the output of verdict {} is damaged: {}", stored.id, ZSTD_getErrorName(size)));
  }
  return text.substr(0, size);
}

}  // namespace podwave::db
