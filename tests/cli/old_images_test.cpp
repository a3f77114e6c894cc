#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/digest.hpp"
#include "tests/cli/image_server.hpp"
#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

const Words plan_new{"plan", "releases/new.yaml", "-o", "new.plan"};
const Words adopt_new{"baseline", "adopt", "releases/new.yaml", "--yes"};
const std::string spare_dropped = "compute.bmc of between: ";

/// One standard server. It does not run the release `between`, which has only a BMC.
struct OldImages {
  OldImages() { lab.serve(); }

  void write_between(const std::string& image) const {
    write_file(lab / "releases" / image, "between");
    write_file(lab / "releases/between.yaml",
               fmt::format("format: 1\nname: between\nplatforms:\n  redfish:\n    compute.bmc:\n      variants:\n"
                           "        - {{match: {{manufacturer: Contoso}}, version: b, image: {}, sha256: \"{}\"}}\n",
                           image, sha256("between")));
  }
  void put_between(const std::string& image) const {
    write_between(image);
    lab.edit("releases/new.yaml", "[old.yaml]", "[between.yaml, old.yaml]");
  }
  void name_old_as_new() const {
    fs::copy(old_bmc, lab / "releases" / new_bmc.filename());
    lab.edit("releases/old.yaml", "images/" + old_bmc.filename().string(), new_bmc.filename().string());
  }
  void fill(ImageServer& mirror) const {
    lab.edit("fleet.yaml", "https://mirror.invalid/images", mirror.url("/m") + "\nimages: {ca_file: secrets/ca.pem}");
    for (const auto& image : fs::directory_iterator{new_bmc.parent_path()})
      mirror.hold("/m/" + image.path().filename().string(), read_file(image.path()));
  }
  std::string told(const Words& arguments, int status) const {
    const Finished finished = lab.run(arguments);
    INFO(finished.out << finished.err);
    CHECK(finished.status == status);
    return finished.err;
  }

  LabOperator lab{"redfish=1"};
  fs::path new_bmc = lab.new_image("compute.bmc");
  fs::path old_bmc = lab / "releases/images/dmtf-bmc-1.45.455b66_rev4.bin";
};

TEST_CASE_METHOD(OldImages, "an old image that does not exist is no way back, and any other trouble is an error") {
  write_file(old_bmc, "other bytes");
  CHECK_THAT(told(plan_new, 2), Contains("is not the release's image"));
  fs::remove(old_bmc);
  fs::create_directory(old_bmc);
  CHECK_THAT(told(plan_new, 2), Contains(old_bmc.filename().string()));
  fs::remove(old_bmc);

  CHECK(lab.plan().at("no_way_back") == boost::json::array{"compute.bmc"});
  CHECK(lab.ask({"rehearse", "releases/new.yaml"}).at("outcome") == "completed");
  told({"plan", "releases/new.yaml", "--steps", "p001"}, 0);
  CHECK_THAT(told(apply_new_plan, 2), Contains(old_bmc.filename().string() + " does not exist"));
  lab.ask({"apply", "new.plan", "--yes", "--accept-no-way-back", "compute.bmc"});
  lab.ask({"images", "verify"});
}

TEST_CASE_METHOD(OldImages, "an old image that is only in the cache is a way back") {
  lab.plan();
  fs::remove(old_bmc);
  CHECK(lab.plan().at("no_way_back").as_array().empty());
}

TEST_CASE_METHOD(OldImages, "an old image that no device needs does not stop a plan") {
  SECTION("it is lost") {
    put_between("b.bin");
    fs::remove(lab / "releases/b.bin");
    lab.ask({"scan"});
    CHECK_THAT(told({"rehearse", "releases/new.yaml"}, 0), Contains(spare_dropped));
  }
  SECTION("it has another's name on a mirror") {
    put_between(new_bmc.filename().string());
  }
  CHECK_THAT(told(plan_new, 0), Contains(spare_dropped));
  CHECK_THAT(read_file(lab / "new.plan"), !Contains(sha256("between")));
  CHECK(lab.plan().at("no_way_back").as_array().empty());
  told({"preflight", "new.plan"}, 0);
}

TEST_CASE_METHOD(OldImages, "an old image goes by the cache in a baseline's plan, whatever became of the originals") {
  put_between("b.bin");
  lab.ask(adopt_new);
  fs::remove(lab / "releases/b.bin");
  write_file(new_bmc, "the next release's");
  CHECK_THAT(told({"baseline", "plan", "-o", "new.plan"}, 0), Contains(spare_dropped));
  told({"preflight", "new.plan"}, 0);
}

TEST_CASE_METHOD(OldImages, "an old image with the new one's name is refused, even if the mirror is out of reach") {
  name_old_as_new();
  lab.plan();
  CHECK_THAT(told(apply_new_plan, 2), Contains("different images under one name") && Contains(sha256_of_file(old_bmc)));
}

TEST_CASE_METHOD(OldImages, "an old image on a mirror is checked for a spare change, a rollback and a repair") {
  put_between("images/b.bin");
  ImageServer mirror{lab / "lab"};
  fill(mirror);
  lab.plan();
  mirror.hold("/m/b.bin", "other");
  CHECK_THAT(told(apply_new_plan, 4), Contains("/m/b.bin: expected"));
  mirror.hold("/m/b.bin", "between");
  lab.ask(apply_new_plan);

  const std::string path = "/m/" + old_bmc.filename().string();
  mirror.hold(path, "other");
  CHECK_THAT(told({"rollback", "--all", "--yes"}, 4), Contains(path + ": expected"));
  lab.ask({"baseline", "adopt", "releases/old.yaml", "--yes"});
  lab.run({"quarantine", "add", "--pod", "p001", "--yes", "--reason", "a test"});
  CHECK_THAT(told({"quarantine", "repair", "--pod", "p001", "--yes"}, 4), Contains(path + ": expected"));
  CHECK(lab.holdings() == lab.as_in("new", 1));
}

TEST_CASE_METHOD(OldImages, "an old image that is lost is not restored by serve, which only warns") {
  lab.plan();
  {
    const auto controller = lab.start({"serve"});
    controller->await("Controlling");
    lab.ask({"hold", "--pod", "p001", "--reason", "not yet"});
    lab.ask({"apply", "new.plan", "--yes", "--detach"});
  }
  const fs::path copy = lab / "image-cache/sha256" / sha256_of_file(old_bmc) / old_bmc.filename();
  REQUIRE(fs::remove(copy));
  const auto controller = lab.start({"serve"});
  controller->await("will wait wherever it needs this: the cached copy of " + old_bmc.filename().string());
  controller->await("Controlling");
  CHECK_FALSE(fs::exists(copy));
}

TEST_CASE_METHOD(OldImages, "an old image that is a stepping stone is cached, and kept while its rule holds") {
  write_between("b.bin");
  write_file(lab / "releases/new.yaml",
             read_file(lab / "releases/new.yaml") +
                 "rules: {redfish: [{stepping_stone: compute.bmc, from: ['0.*'], via: between.yaml}]}\n");
  const fs::path copy = lab / "image-cache/sha256" / sha256("between") / "b.bin";
  lab.plan();
  REQUIRE(fs::exists(copy));
  lab.ask(adopt_new);

  // The BMC's baseline passes to a release without the rule, which still holds through the BIOS's.
  const std::string old = read_file(lab / "releases/old.yaml");
  write_file(lab / "releases/bmc.yaml", old.substr(0, old.find("    compute.bios")));
  lab.ask({"baseline", "adopt", "releases/bmc.yaml", "--yes"});
  const Words prune{"images", "prune", "--unused-for", "0s", "--yes"};
  lab.ask(prune);
  CHECK(fs::exists(copy));

  lab.ask({"baseline", "adopt", "releases/old.yaml", "--yes"});
  lab.ask(prune);
  CHECK_FALSE(fs::exists(copy));
}

}  // namespace
}  // namespace podwave::test
