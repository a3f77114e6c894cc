#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/access/errand.hpp"

namespace podwave::adapters {

class Schedulers;

/// An effect is sent at most so often by one attempt, each time on evidence that the last one did not happen.
constexpr int most_sends = 3;

/// An action that is being carried out.
class Attempt : public Errand {
 public:
  Attempt(Peers& peers, Schedulers& schedulers, Action action, std::vector<Report>& reports);

  [[nodiscard]] const Action& action() const { return action_; }
  [[nodiscard]] Schedulers& schedulers() const { return schedulers_; }
  [[nodiscard]] const Device& device() const;
  /// Refuses if the release names none.
  [[nodiscard]] const Image& image() const;
  /// From the component's `with`, or else the step's, or else the role's.
  [[nodiscard]] std::string setting(std::string_view key, std::string_view otherwise = {}) const;
  [[nodiscard]] Duration duration_setting(std::string_view key, Duration otherwise) const;

  /// Reports an Intent and returns once it is committed. Fails first if one of `must_be_drained` is not.
  io::Task<> intend(std::string effect, Reading before);
  /// Likewise for an effect that only ends or undoes podwave's own, which no scheduler may hold up.
  io::Task<> intend_to_undo(std::string effect, Reading before);
  /// From the last committed Reading, be it this attempt's or an earlier one's.
  [[nodiscard]] std::optional<std::string> seen(std::string_view key) const;
  /// Gives back the bandwidth that the action was granted, if any. Only the first call counts.
  void uploaded();

  void proceed();
  void cancel();

 private:
  io::Task<> commit(std::string effect, Reading before, bool only_undoes);

  Schedulers& schedulers_;
  Action action_;
  std::vector<Report>& reports_;
  io::Signal answered_;
  bool awaits_commit_ = false;
  bool has_uploaded_ = false;
};

/// "the profile's `key` must be `expected`, not ...".
[[noreturn]] void refuse_setting(std::string_view key, std::string_view expected, std::string_view given);

inline Success noted(std::string note) {
  return {.note = std::move(note)};
}

}  // namespace podwave::adapters
