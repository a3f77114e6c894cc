#include "db/location.hpp"

#include <memory>

#include <libpq-fe.h>

#include "plans/base/error.hpp"

namespace podwave::db {

void Location::check_url() const {
  // libpq's complaint is not passed on, as it would quote a password.
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options{PQconninfoParse(text_.c_str(), nullptr),
                                                                             PQconninfoFree};
  if (!options) throw InputError{"the database's URL cannot be read; write it like postgresql://HOST:5432/podwave"};
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr && std::string_view{option->keyword}.ends_with("password"))
      throw InputError{"the database's URL holds a password; take it out, and put it in ~/.pgpass or PGPASSWORD"};
  }
}

}  // namespace podwave::db
