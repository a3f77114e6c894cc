#pragma once

#include <map>
#include <memory>
#include <set>

#include <boost/json/value.hpp>

#include "tests/support/process.hpp"

namespace podwave::test {

using Words = std::vector<std::string>;

inline const Words apply_new_plan{"apply", "new.plan", "--yes"};

/// The program under test: $PODWAVE, or else that of the default build.
std::filesystem::path podwave_program();

/// Runs the real program in a site's folder.
class Operator {
 public:
  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const { return folder_ / name; }

  [[nodiscard]] std::unique_ptr<Process> start(const Words& arguments,
                                               const std::filesystem::path& input = "/dev/null") const;
  Finished run(const Words& arguments) const { return start(arguments)->wait(); }
  /// Adds --json, and fails the test on any other exit code.
  boost::json::value ask(Words arguments, int status = 0) const;

  /// Replaces the first `from` in one of the site's files.
  void edit(const std::filesystem::path& file, const std::string& from, const std::string& to) const;

 private:
  ScratchFolder folder_;
};

/// An operator of a new lab.
class LabOperator : public Operator {
 public:
  explicit LabOperator(const std::string& pods, int speed = 300);
  /// Each start is "PODS=RELEASE".
  LabOperator(const std::string& pods, const Words& starts);

  /// The server prints every effect.
  Process& serve(const Words& arguments = {});
  /// Plans the new release into new.plan.
  boost::json::value plan(const Words& arguments = {}) const;
  [[nodiscard]] std::filesystem::path new_image(std::string_view component) const;

  /// By what the devices themselves hold: for each component of new.yaml, the distinct "VERSION xFLASHES" of the
  /// matching devices.
  [[nodiscard]] std::map<std::string, std::set<std::string>> holdings(std::string_view device_pattern = "*") const;
  /// The same, as they would be if all ran "old" or "new" after so many flashes.
  [[nodiscard]] std::map<std::string, std::set<std::string>> as_in(const std::string& release, int flashes) const;
  /// Fails the test on a violation.
  [[nodiscard]] Words out_of_service() const;
  /// Every device runs the new release after one flash, and is in service, with no violation.
  void check_updated_once() const;

 private:
  std::unique_ptr<Process> server_;
};

}  // namespace podwave::test
