#pragma once

#include "adapters/adapters.hpp"
#include "adapters/io/runtime.hpp"
#include "adapters/io/shell.hpp"
#include "tests/support/process.hpp"

namespace podwave::test {

/// The adapters before one host, h1, whose commands run for real: in a copy of this machine that has no network and
/// is forgotten afterwards. It plays the engine's part.
class ScratchRoot {
 public:
  using Result = std::variant<Success, Failure>;

  ScratchRoot();
  ~ScratchRoot();
  ScratchRoot(const ScratchRoot&) = delete;
  ScratchRoot& operator=(const ScratchRoot&) = delete;

  /// Runs those scripts of scratch_root/ in it. Skips the test, and gives false, without the `programs` or the rights.
  bool start(const std::vector<std::string>& scripts, const std::vector<std::string>& programs);
  /// What a command printed. Fails the test unless it succeeds.
  std::string run(const std::string& command);

  /// Adds a component of the compute role, and a step for it.
  void add(Component component, const std::string& operation);
  /// `operation` replaces that of the component's step.
  Result carry_out(const Target& target, const std::string& operation = {});
  std::vector<std::string> preflight(const Target& target, const Target* way_back = nullptr);
  Observation scan();

  Fleet fleet;
  Profile profile;
  std::vector<Intent> intents;

 private:
  class Entrance;

  ScratchFolder folder_;
  std::unique_ptr<Process> keeper_;
  std::unique_ptr<io::Runtime> runtime_;
  std::unique_ptr<io::Programs> programs_;
  std::unique_ptr<io::Http> http_;
  std::unique_ptr<Entrance> entrance_;
  std::unique_ptr<Adapters> adapters_;
  std::size_t actions_made_ = 0;
};

/// The failure's message, or the note after "ok".
std::string said(const ScratchRoot::Result& result);

}  // namespace podwave::test
