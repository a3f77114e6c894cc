#include "db/campus/image_shelf.hpp"

#include <fmt/core.h>
#include <zstd.h>

#include "plans/base/error.hpp"
#include "plans/base/files.hpp"
#include "plans/base/hasher.hpp"

namespace podwave::db {
namespace {

/// Fixed, so that two processes which shelve one image write the same rows.
constexpr std::size_t piece_size = 4 << 20;

void store_piece(Connection& connection, std::string_view sha256, std::size_t number, std::string_view piece) {
  std::string bytes(piece.empty() ? 0 : ZSTD_compressBound(piece.size()), '\0');
  if (!piece.empty()) {
    const std::size_t size = ZSTD_compress(bytes.data(), bytes.size(), piece.data(), piece.size(), 1);
    if (ZSTD_isError(size) != 0) throw connection.error(ZSTD_getErrorName(size));
    bytes.resize(size);
  }
  connection.run("INSERT INTO image_pieces VALUES (?, ?, ?) ON CONFLICT DO NOTHING", sha256, number, Blob{bytes});
}

}  // namespace

bool is_shelved(Connection& connection, std::string_view sha256) {
  return connection.query("SELECT 1 FROM image_pieces WHERE sha256 = ? AND length(bytes) = 0", sha256).next();
}

void shelve(Connection& connection, const std::filesystem::path& file, std::string_view sha256) {
  Hasher hasher;
  std::string piece;
  std::size_t pieces = 0;
  read_in_pieces(file, [&](std::string_view bytes) {
    hasher.add(bytes);
    for (piece += bytes; piece.size() >= piece_size; piece.erase(0, piece_size))
      store_piece(connection, sha256, pieces++, std::string_view{piece}.substr(0, piece_size));
  });
  if (hasher.finish() != sha256) {
    unshelve(connection, sha256);
    throw InputError{fmt::format("{} is damaged; `podwave images verify` restores it", file.string())};
  }
  if (!piece.empty()) store_piece(connection, sha256, pieces++, piece);
  store_piece(connection, sha256, pieces, {});
}

void read_shelved(Connection& connection, std::string_view sha256, const std::function<void(std::string_view)>& take) {
  std::string piece(piece_size, '\0');
  for (std::size_t number = 0;; ++number) {
    std::string_view bytes;
    auto rows = connection.query("SELECT bytes FROM image_pieces WHERE sha256 = ? AND number = ?", sha256, number);
    if (!rows.next(bytes))
      throw InputError{"the database has no whole copy of it; applying the plan again puts one there"};
    if (bytes.empty()) return;
    const std::size_t size = ZSTD_decompress(piece.data(), piece.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0)
      throw InputError{fmt::format("the database's copy is damaged: {}", ZSTD_getErrorName(size))};
    take(std::string_view{piece}.substr(0, size));
  }
}

void unshelve(Connection& connection, std::string_view sha256) {
  connection.run("DELETE FROM image_pieces WHERE sha256 = ?", sha256);
}

}  // namespace podwave::db
