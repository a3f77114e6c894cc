#include "tests/cli/support/operator.hpp"

#include <cstdlib>

#include <boost/json/parse.hpp>
#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/load.hpp"

namespace podwave::test {
namespace {

Release read_release(const std::filesystem::path& file) {
  Problems problems;
  Release release =
      load_release(file, load_profiles("/no-such-folder", nullptr, problems), NamedFiles::unchecked, problems);
  throw_if_errors(problems);
  return release;
}

bool names(const Release& release, std::string_view component) {
  return std::ranges::count(release.targets, component, &Target::component) > 0;
}

Words joined(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

std::filesystem::path podwave_program() {
  const char* named = std::getenv("PODWAVE");
  return std::filesystem::absolute(named != nullptr ? named : "build/podwave");
}

std::unique_ptr<Process> Operator::start(const Words& arguments, const std::filesystem::path& input) const {
  return std::make_unique<Process>(joined({podwave_program(), "-C", folder_.path()}, arguments), input);
}

boost::json::value Operator::ask(Words arguments, int status) const {
  arguments.emplace_back("--json");
  const Finished finished = run(arguments);
  INFO("podwave " << join(arguments, " ") << "\n" << finished.err << printable(finished.out, 3000));
  REQUIRE(finished.status == status);
  return boost::json::parse(finished.out);
}

void Operator::edit(const std::filesystem::path& file, const std::string& from, const std::string& to) const {
  std::string text = read_file(folder_ / file);
  write_file(folder_ / file, text.replace(text.find(from), from.size(), to));
}

LabOperator::LabOperator(const std::string& pods, int speed) {
  ask({"lab", "init", ".", "--pods", pods, "--speed", std::to_string(speed)});
}

LabOperator::LabOperator(const std::string& pods, const Words& starts) {
  Words arguments{"lab", "init", ".", "--pods", pods, "--speed", "300"};
  for (const std::string& start : starts) arguments.insert(arguments.end(), {"--start", start});
  ask(arguments);
}

Process& LabOperator::serve(const Words& arguments) {
  server_.reset();
  server_ = start(joined({"lab", "serve", "--effects"}, arguments));
  server_->await("Serving");
  return *server_;
}

boost::json::value LabOperator::plan(const Words& arguments) const {
  return ask(joined({"plan", "releases/new.yaml", "-o", "new.plan"}, arguments));
}

std::filesystem::path LabOperator::new_image(std::string_view component) const {
  const Release release = read_release(*this / "releases/new.yaml");
  return std::ranges::find(release.targets, component, &Target::component)->image.value().file;
}

std::map<std::string, std::set<std::string>> LabOperator::holdings(std::string_view device_pattern) const {
  const auto truth = ask({"lab", "truth"});
  const Release release = read_release(*this / "releases/new.yaml");
  std::map<std::string, std::set<std::string>> found;
  for (const auto& device : truth.at("devices").as_array()) {
    if (!matches_pattern(device_pattern, device.at("name").as_string())) continue;
    for (const auto& [component, version] : device.at("running").as_object()) {
      if (!names(release, component)) continue;
      const auto* flashes = device.at("flashes").as_object().if_contains(component);
      found[component].insert(
          fmt::format("{} x{}", version.as_string().c_str(), flashes != nullptr ? flashes->as_int64() : 0));
    }
  }
  return found;
}

std::map<std::string, std::set<std::string>> LabOperator::as_in(const std::string& release, int flashes) const {
  std::map<std::string, std::set<std::string>> wanted;
  const Release newest = read_release(*this / "releases/new.yaml");
  for (const Target& target : read_release(*this / "releases" / (release + ".yaml")).targets) {
    if (!names(newest, target.component)) continue;
    wanted[target.component].insert(fmt::format("{} x{}", target.wanted_versions().front(), flashes));
  }
  return wanted;
}

Words LabOperator::out_of_service() const {
  const auto truth = ask({"lab", "truth"});
  REQUIRE(truth.at("violations").as_array().empty());
  Words names;
  for (const auto& device : truth.at("devices").as_array()) {
    if (!device.at("in_service").as_bool()) names.emplace_back(device.at("name").as_string());
  }
  return names;
}

void LabOperator::check_updated_once() const {
  CHECK(holdings() == as_in("new", 1));
  CHECK(out_of_service().empty());
}

}  // namespace podwave::test
