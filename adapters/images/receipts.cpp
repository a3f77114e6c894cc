#include "adapters/images/receipts.hpp"

#include <fstream>

#include <fmt/core.h>

#include "adapters/io/seal.hpp"

namespace podwave {
namespace {

namespace fs = std::filesystem;

fs::path receipts_of(const fs::path& folder) {
  return folder.parent_path().parent_path() / "verified" / folder.filename();
}

fs::path receipt_of(const fs::path& copy) {
  return receipts_of(copy.parent_path()) / copy.filename();
}

/// Without the device's number, which a restart of the host may change.
std::string text_of(const io::Seal::Stamp& stamp) {
  return fmt::format("{} {} {}", stamp.inode, stamp.size, stamp.changed);
}

bool says(const fs::path& receipt, const std::string& text) {
  if (std::error_code absent; !fs::is_regular_file(receipt, absent)) return false;
  std::ifstream stream{receipt};
  std::string line;
  return std::getline(stream, line) && line == text;
}

/// A receipt that is lost or torn costs only time, and a cache may be read-only, so failures are ignored.
void write_receipt(const fs::path& receipt, const std::string& text) {
  if (says(receipt, text)) return;
  std::error_code ignored;
  fs::create_directories(receipt.parent_path(), ignored);
  fs::remove(receipt, ignored);
  std::ofstream{receipt} << text << '\n';
  if (const fs::path rule = receipt.parent_path().parent_path() / ".gitignore"; !fs::exists(rule, ignored))
    std::ofstream{rule} << "*\n";
}

}  // namespace

std::optional<std::string> verify_copy(const fs::path& copy, const std::stop_token& stop) {
  const auto digest = io::digest_in(copy);
  if (!digest) return "it is not in an image cache";
  const auto stamp = io::stamp_of(copy);
  auto damage = io::find_damage(copy, *digest, stop);
  if (!damage && stamp && stamp == io::stamp_of(copy)) write_receipt(receipt_of(copy), text_of(*stamp));
  if (std::error_code ignored; damage && !stop.stop_requested()) fs::remove(receipt_of(copy), ignored);
  return damage;
}

bool has_receipt(const fs::path& copy) {
  const auto stamp = io::digest_in(copy) ? io::stamp_of(copy) : std::nullopt;
  return stamp && says(receipt_of(copy), text_of(*stamp));
}

void remove_receipts(const fs::path& folder) {
  std::error_code ignored;
  fs::remove_all(receipts_of(folder), ignored);
}

}  // namespace podwave
