#pragma once

#include <list>

#include "tests/cli/support/launching.hpp"
#include "tests/support/postgres.hpp"

namespace podwave::test {

/// A lab on a real PostgreSQL, whose pods are dealt out to the buildings b1, b2 and b3.
class Campus {
 public:
  /// A process with a site folder of its own, as on another host.
  struct Host {
    Operator site;
    std::unique_ptr<Process> process;

    /// It stops itself just before it sends a POST with this text.
    void freeze_before(const std::string& text) const { write_file(site / "freeze", text); }
    void await_freeze() const;
    /// How often it has said this.
    [[nodiscard]] std::size_t said(std::string_view text) const;
  };

  /// `server` has been started. The lab is being served, and its operator holds no BMC's password.
  Campus(PostgresServer& server, const std::string& pods, const std::string& limit);

  /// Each has a login with only its own role. `url` is in place of the fleet file's.
  Host& start_controller();
  Host& start_worker(const std::string& building, const std::string& url = {});

  /// Plans the new release and hands it to the leader.
  void apply();
  [[nodiscard]] std::string state_of(const std::string& pod) const;
  /// An empty `pod` asks of all.
  void await_why(const std::string& pod, const std::string& text) const;
  /// Waits for the end, and checks that every device was updated once, with no violation.
  void require_clean_end();

  LabOperator lab;
  /// Prints every effect.
  Process* racks = nullptr;

 private:
  Host& start(const Words& arguments, const std::string& login, bool reaches_devices);

  ScratchFolder secrets_;
  std::list<Host> hosts_;
};

}  // namespace podwave::test
