#pragma once

#include <functional>

#include "db/connection.hpp"

// Copies of images in the database, which is the one thing that every controller and worker can reach.
namespace podwave::db {

bool is_shelved(Connection& connection, std::string_view sha256);
/// Throws InputError if the file cannot be read, or has another digest.
void shelve(Connection& connection, const std::filesystem::path& file, std::string_view sha256);
/// Throws InputError if it is not there.
void read_shelved(Connection& connection, std::string_view sha256, const std::function<void(std::string_view)>& take);
void unshelve(Connection& connection, std::string_view sha256);

}  // namespace podwave::db
