#include <catch2/catch.hpp>

#include "plans/base/digest.hpp"
#include "plans/base/files.hpp"
#include "tests/cli/support/operator.hpp"
#include "tests/plans/package/builder.hpp"

namespace podwave::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::Contains;

/// The lab's image whose name has all of these.
fs::path image_of(const Operator& lab, const std::string& board, const std::string& date) {
  for (const auto& entry : fs::directory_iterator{lab / "releases/images"}) {
    const std::string name = entry.path().filename().string();
    if (name.find(board) != std::string::npos && name.find(date) != std::string::npos) return entry.path();
  }
  throw std::runtime_error{"the lab has no image for " + board};
}

const std::string old_date = "250310";
const std::string new_date = "260127";

/// With the digest that goes with it, so that only its contents can give it away.
void replace_image(const Operator& lab, const std::string& release, const fs::path& image, const std::string& bytes) {
  lab.edit("releases/" + release, sha256_of_file(image), sha256(bytes));
  write_file(image, bytes);
}

std::string refusal(const Operator& lab, const Words& arguments) {
  const Finished finished = lab.run(arguments);
  INFO(finished.err);
  CHECK(finished.status == 2);
  CHECK(finished.out.empty());
  return finished.err;
}

}  // namespace

TEST_CASE("release inspect shows a package without a site, and refuses a damaged one") {
  const Operator person;
  const std::string bytes = PackageBuilder{"GB200\x1b[2J"}.add("GPU:A:", 0xC000, "97.00.B9.00.99").bytes();
  write_file(person / "a.fwpkg", bytes);
  const auto shown = person.ask({"release", "inspect", "a.fwpkg"});
  CHECK(shown.at("sha256").as_string() == sha256(bytes));
  CHECK(shown.at("images_checked") == false);
  CHECK(shown.at_pointer("/components/0/identifier") == 0xC000);
  CHECK(shown.at_pointer("/devices/0/descriptors/0/value") == "0x00001647");
  const Finished text = person.run({"release", "inspect", "a.fwpkg"});
  CHECK_THAT(text.out, Contains("GB200\\x1b[2J") && Contains("97.00.B9.00.99") && !Contains("\x1b"));
  CHECK_THAT(text.err, Contains("compare its SHA-256"));

  write_file(person / "a.fwpkg", bytes.substr(0, bytes.size() - 1));
  CHECK_THAT(refusal(person, {"release", "inspect", "a.fwpkg"}), Contains("a.fwpkg is truncated"));
}

TEST_CASE("a package that is not what the release says is refused, on the way back too") {
  LabOperator lab{"gb200-nvl72=1"};
  lab.serve();
  const Words plan{"plan", "releases/new.yaml", "--no-scan"};
  const Finished sound = lab.run({"plan", "releases/new.yaml"});
  REQUIRE(sound.status == 0);
  CHECK_THAT(sound.err, !Contains("fwpkg"));
  const std::string release = read_file(lab / "releases/new.yaml");

  lab.edit("releases/new.yaml", "97.00.B9.00.99", "97.00.B9.00.98");
  for (const Words& command : {plan, Words{"rehearse", "releases/new.yaml"}}) {
    CHECK_THAT(refusal(lab, command),
               Contains("holds 97.00.B9.00.99 for HGX_FW_GPU_*, but the release expects 97.00.B9.00.98"));
  }
  CHECK_THAT(refusal(lab, {"rollback", "--pod", "p001", "--to", "releases/new.yaml", "--yes"}),
             Contains("holds 97.00.B9.00.99"));
  write_file(lab / "releases/new.yaml", release);

  const fs::path bmc = image_of(lab, "P4972", new_date);
  const std::string right = read_file(bmc);
  replace_image(lab, "new.yaml", bmc, read_file(image_of(lab, "P4975", new_date)));
  CHECK_THAT(refusal(lab, plan), Contains("compute.bmc of new") && Contains("matches no device"));
  write_file(lab / "releases/new.yaml", release);
  write_file(bmc, right);

  const fs::path way_back = image_of(lab, "P4972", old_date);
  replace_image(lab, "old.yaml", way_back, read_file(way_back).substr(0, 1000));
  CHECK_THAT(refusal(lab, plan), Contains("compute.bmc of old") && Contains("is truncated"));
}

TEST_CASE("a bad package of a release that no device runs is left out of the plan") {
  LabOperator lab{"gb200-nvl72=1"};
  lab.serve();
  const std::string bytes = read_file(image_of(lab, "P4972", old_date)).substr(0, 1000);
  write_file(lab / "releases/cut.fwpkg", bytes);
  write_file(lab / "releases/between.yaml",
             "format: 1\nname: between\nplatforms:\n  gb200-nvl72:\n"
             "    compute.bmc: {version: b, image: cut.fwpkg, sha256: '" +
                 sha256(bytes) + "'}\n");
  lab.edit("releases/new.yaml", "[old.yaml]", "[between.yaml, old.yaml]");
  const Finished planned = lab.run({"plan", "releases/new.yaml", "-o", "new.plan"});
  CHECK(planned.status == 0);
  CHECK_THAT(planned.err, Contains("compute.bmc of between: cut.fwpkg is truncated"));
  CHECK_THAT(read_file(lab / "new.plan"), !Contains("cut.fwpkg"));
}

TEST_CASE("drafts from a pod and from new packages make a plan with a way back") {
  LabOperator lab{"gb300-nvl72=1"};
  lab.serve();
  const auto running = lab.ask({"release", "new", "releases/now.yaml", "--pod", "p001", "--from", "releases/images"});
  std::set<std::string> lacking;
  for (const auto& one : running.at("components").as_array()) {
    if (one.at("image").is_null()) lacking.emplace(one.at("component").as_string());
  }
  // The lab's shelves' images have no version in their names.
  CHECK(lacking == std::set<std::string>{"compute.driver", "power.pmc", "power.psu"});
  CHECK(lab.ask({"check", "releases/now.yaml"}, 2).at("problems").as_array().size() ==
        running.at("problems").as_array().size());
  lab.edit("releases/now.yaml", "packages:\n", "packages: [nvidia-dkms-open=1]\n");
  const std::string text = read_file(lab / "releases/now.yaml");
  write_file(lab / "releases/now.yaml", text.substr(0, text.find("    power.pmc")));
  CHECK(lab.ask({"plan", "releases/now.yaml", "--no-scan"}).at("pods") == 0);

  fs::create_directory(lab / "downloads");
  for (const char* board : {"P4058", "P4059", "P4978_0004", "P4978_0006"})
    fs::copy(image_of(lab, board, new_date), lab / "downloads");
  const Words draft{"release", "new", "releases/next.yaml", "--from", "downloads", "--previous", "releases/now.yaml"};
  const auto next = lab.ask(draft);
  CHECK(next.at("components").as_array().size() == 4);
  CHECK(next.at("problems").as_array().empty());
  const auto changes = lab.ask({"plan", "releases/next.yaml", "--no-scan"}).at("changes").as_array();
  CHECK(changes.size() == 4);
  for (const auto& change : changes) CHECK(change.at("way_back") == "now");

  CHECK_THAT(refusal(lab, draft), Contains("is there already"));
}

TEST_CASE("release new says what it lacks, and writes nothing") {
  const Operator person;
  write_file(person / "images/a.bin", "an image");
  CHECK_THAT(refusal(person, {"release", "new", "r.yaml"}), Contains("--from DIR"));
  CHECK_THAT(refusal(person, {"release", "new", "r.yaml", "--from", "images"}), Contains("--platform"));
  CHECK_THAT(refusal(person, {"release", "new", "r.yaml", "--from", "images", "--platform", "helio"}),
             Contains("helios"));
  CHECK_THAT(refusal(person, {"release", "new", "r.yaml", "--from", "none", "--platform", "helios"}), Contains("none"));
  CHECK_THAT(refusal(person, {"release", "new", "r.yaml", "--pod", "p1"}), Contains("no fleet.yaml"));
  CHECK_FALSE(fs::exists(person / "r.yaml"));
}

}  // namespace podwave::test
