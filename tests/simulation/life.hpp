#pragma once

#include "adapters/adapters.hpp"
#include "adapters/emulator/endpoints.hpp"
#include "adapters/emulator/site.hpp"
#include "db/database.hpp"
#include "db/location.hpp"

namespace podwave::test {

/// A moment at which a controller can be killed.
struct Boundary {
  enum class Kind { before_commit, after_commit, before_request, after_request };

  Kind kind{};
  /// Commits and requests are each counted from a simulation's start.
  std::size_t number = 0;

  auto operator<=>(const Boundary&) const = default;
};
constexpr auto enum_names(Boundary::Kind /*tag*/) {
  return words("before commit", "after commit", "before request", "after request");
}

/// What becomes of an answer on its way.
struct Spoiling {
  /// In place of the body or the output.
  std::optional<std::string> text;
  /// In place of an HTTP status.
  std::optional<int> status;
  /// No answer comes, and the wait for it ends after a time-out.
  bool hangs = false;
};

/// Decides when controllers die and what they hear, across all of them.
struct Fate {
  std::function<bool(Boundary)> kills = [](Boundary) { return false; };
  std::function<std::optional<Spoiling>(const std::string& host)> spoils = [](const std::string&) {
    return std::nullopt;
  };
  /// Told of each reply and output, before it is spoilt.
  std::function<void(emulator::Service, const std::string&)> overhears = [](emulator::Service, const std::string&) {};
  std::size_t commits = 0;
  std::size_t requests = 0;
  /// By host, the number of the last request that reached it.
  std::map<std::string, std::size_t> last_requests;
};

/// One controller process: the real engine, database and adapters. Once it is dead nothing of it reaches a device or
/// the database, not even a logout, and what devices have begun goes on.
class Life {
 public:
  virtual ~Life() = default;

  virtual Adapters& adapters() = 0;
  /// One round of the controller. False if only a person could move anything on.
  virtual bool turn(Instant latest) = 0;
  [[nodiscard]] virtual bool is_alive() const = 0;
  virtual void kill() = 0;
};

/// It must outlive the runtime's tasks.
std::unique_ptr<Life> begin_life(io::Runtime& runtime, emulator::Site& racks, const Fleet& fleet,
                                 const db::Location& database, Fate& fate);

}  // namespace podwave::test
