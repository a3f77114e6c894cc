#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/digest.hpp"
#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

void add_to(const Operator& lab, const std::string& file, const std::string& text) {
  write_file(lab / file, read_file(lab / file) + text);
}

/// A lab of one standard server that the site knows as the example's platform.
struct ExampleLab : LabOperator {
  ExampleLab() : LabOperator("redfish=1") {
    write_file(*this / "profiles/acme-r200.yaml", read_file("examples/own-platform.yaml"));
    edit("fleet.yaml", "platform: redfish", "platform: acme-r200");
    for (const auto& [file, version] : {std::pair{"releases/old.yaml", "1.0"}, std::pair{"releases/new.yaml", "2.4"}}) {
      const std::string image = fmt::format("images/retimer-{}.bin", version);
      // More than an emulated host keeps of a file.
      const std::string content = std::string(100'000, 'r') + version;
      write_file(*this / "releases" / image, content);
      edit(file, "  redfish:", "  acme-r200:");
      add_to(*this, file,
             fmt::format("    compute.retimer: {{version: \"{}\", image: {}, sha256: \"{}\"}}\n", version, image,
                         sha256(content)));
    }
  }

  /// "VERSION xFLASHES", by what the server itself holds.
  [[nodiscard]] std::string holding(const std::string& component) const {
    const auto server = ask({"lab", "truth"}).at("devices").at(0);
    return fmt::format("{} x{}", server.at("running").at(component).as_string().c_str(),
                       server.at("flashes").at(component).as_int64());
  }
};

}  // namespace

TEST_CASE_METHOD(ExampleLab,
                 "the example's platform is rehearsed, rolled out and rolled back, with no code of its own") {
  const auto rehearsal = ask({"rehearse", "releases/new.yaml", "--faults", "none"});
  CHECK(rehearsal.at("pods").at("updated") == 1);
  CHECK(rehearsal.at("violations").as_array().empty());

  serve();
  plan();
  CHECK_THAT(run({"plan", "releases/new.yaml", "--steps", "p001"}).out, Contains("retimerctl flash --all"));
  CHECK(ask({"apply", "new.plan", "--yes"}).at("outcome") == "completed");
  CHECK(holding("compute.command") == "2.4 x1");
  CHECK_THAT(holding("compute.bios"), Catch::EndsWith(" x1"));
  CHECK(ask({"plan", "releases/new.yaml"}).at("current_pods") == 1);

  CHECK(ask({"rollback", "--all", "--yes"}).at("outcome") == "rolled-back");
  CHECK(holding("compute.command") == "1.0 x2");
  CHECK(ask({"plan", "releases/old.yaml"}).at("current_pods") == 1);
  CHECK(out_of_service().empty());
}

TEST_CASE("a kernel with a driver, and a driver from outside, are rehearsed; the site's hook does not run") {
  const LabOperator lab{"gb200-nvl72=1"};
  const std::string head = "format: 1\nname: own\nplatforms:\n  gb200-nvl72:\n";
  const std::string kernel =
      "    compute.packages: {packages: [linux-image-6.8.0-1030=6.8.0-1030.33], expect: {kernel: 6.8.0-1030}}\n";
  const std::string driver =
      "    compute.driver: {version: 590.44.01, packages: [nvidia-open=590.44.01-1, nvidia-imex=590.44.01-1]}\n";
  const std::string external = "    compute.driver: {version: 590.44.01, method: external}\n";
  write_file(lab / "own.yaml", head + GENERATE_COPY(values<std::string>({kernel, kernel + driver, external})));
  add_to(lab, "fleet.yaml", "hooks: {external_install: {command: [touch, ran]}}\n");

  const auto report = lab.ask({"rehearse", "own.yaml", "--faults", "none"});
  CHECK(report.at("pods").at("updated") == 1);
  CHECK(report.at("violations").as_array().empty());
  CHECK_FALSE(std::filesystem::exists(lab / "ran"));
}

}  // namespace podwave::test
