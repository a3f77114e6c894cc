#include <catch2/catch.hpp>

#include "db/database.hpp"
#include "plans/base/digest.hpp"
#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

const Words prune{"images", "prune", "--unused-for", "0s", "--yes"};

/// One standard server, whose BMC takes an upload.
struct ImageSite {
  ImageSite() {
    lab.serve();
    lab.plan();
    for (const auto& file : fs::recursive_directory_iterator{lab / "image-cache/sha256"}) {
      if (file.is_regular_file() && file.path().filename() != ".gitignore") copies.push_back(file.path());
    }
  }

  [[nodiscard]] fs::path original_of(const fs::path& copy) const { return originals / copy.filename(); }
  /// By the reasons: how many images are kept for them.
  [[nodiscard]] static std::map<std::string, std::size_t> reasons_in(const boost::json::value& images) {
    std::map<std::string, std::size_t> counts;
    for (const auto& image : images.as_array()) {
      for (const auto& reason : image.at("kept_as").as_array()) ++counts[reason.as_string().c_str()];
    }
    return counts;
  }
  [[nodiscard]] db::JournalEntry last_entry() const {
    const Fleet none;
    return db::Database{lab / "podwave.db", none}.journal().headlines(std::nullopt).back();
  }
  [[nodiscard]] std::string version() const {
    return lab.ask({"lab", "truth"}).at("devices").at(0).at("running").at("compute.bmc").as_string().c_str();
  }

  LabOperator lab{"redfish=1"};
  fs::path originals = lab.new_image("compute.bmc").parent_path();
  std::vector<fs::path> copies;
};

TEST_CASE("an image that is replaced on disk after planning is never sent", "[long]") {
  LabOperator lab{"gb300-nvl72=1"};
  lab.serve();
  lab.plan();
  for (const auto& image : fs::directory_iterator{lab.new_image("compute.bmc").parent_path()})
    fs::resize_file(image.path(), 10);
  const Finished again = lab.run({"plan", "releases/new.yaml"});
  CHECK(again.status == 2);
  CHECK_THAT(again.err, Contains("is not the release's image"));

  CHECK(lab.ask(apply_new_plan).at("outcome") == "completed");
  CHECK(lab.holdings() == lab.as_in("new", 1));
}

TEST_CASE_METHOD(ImageSite, "a plan caches only what it may send, and preflight restores it") {
  // The BMC's and the BIOS's, new and old, of one maker.
  REQUIRE(copies.size() == 4);
  write_file(copies[0], "damaged");
  fs::remove(copies[1]);
  const Finished restored = lab.run({"preflight", "new.plan"});
  CHECK(restored.status == 0);
  CHECK_THAT(restored.err, Contains(copies[0].filename().string() + " was damaged, and is restored"));
  for (const fs::path& copy : copies) CHECK(sha256_of_file(copy) == copy.parent_path().filename());

  write_file(copies[0], "damaged");
  write_file(original_of(copies[0]), "replaced");
  const Finished refused = lab.run(apply_new_plan);
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Contains("is damaged, and") && Contains("podwave images fetch"));

  lab.edit("fleet.yaml", "\npods:", "\nimages: {cache: elsewhere}\npods:");
  CHECK_THAT(lab.run(apply_new_plan).err, Contains("this site's cache is elsewhere; plan again"));
}

TEST_CASE_METHOD(ImageSite, "a copy that is damaged under a controller is not sent, and its rollout waits") {
  const std::string before = version();
  const auto controller = lab.start({"serve"});
  controller->await("Controlling");
  lab.ask({"hold", "--pod", "p001", "--reason", "not yet"});
  lab.ask({"apply", "new.plan", "--yes", "--detach"});
  for (const fs::path& copy : copies) write_file(copy, "damaged");
  lab.ask({"unhold", "--pod", "p001"});
  controller->await("`podwave images verify` restores it");
  CHECK(version() == before);
  CHECK(reasons_in(lab.ask(prune).at("kept")).at("rollout new is unfinished") == 4);

  CHECK(lab.ask({"images", "verify"}).at("copied") == 4);
  lab.ask({"resume"});
  CHECK(lab.ask(apply_new_plan).at("outcome") == "completed");
  CHECK(version() != before);
}

TEST_CASE_METHOD(ImageSite, "serve warns of an unfinished rollout's damaged copy, and continuing restores it") {
  lab.ask({"hold", "--pod", "p001", "--reason", "not yet"});
  lab.start(apply_new_plan)->await("rollout new starts");
  write_file(copies[0], "damaged");
  lab.start({"serve"})->await("the cached copy of " + copies[0].filename().string() + " is damaged");
  lab.ask({"unhold", "--pod", "p001"});
  const Finished continued = lab.run(apply_new_plan);
  CHECK(continued.status == 0);
  CHECK_THAT(continued.err, Contains("was damaged, and is restored") && !Contains("will wait"));
}

TEST_CASE_METHOD(ImageSite, "pruning keeps the way back and the baseline, and a moved site still has them") {
  using Counts = std::map<std::string, std::size_t>;
  const std::string before = version();
  CHECK(lab.ask({"images", "prune", "--yes"}).at("removed").as_array().empty());
  lab.ask(apply_new_plan);
  write_file(lab / "image-cache/sha256" / sha256("other") / "other.bin", "other");
  CHECK(lab.ask({"images", "list"}).at("images").as_array().size() == 5);
  CHECK(lab.run({"images", "prune", "--unused-for", "0s"}).status == 2);
  const auto pruned = lab.ask(prune);
  CHECK(pruned.at("removed").as_array().size() == 1);
  CHECK(reasons_in(pruned.at("kept")) == Counts{{"the baseline of p001", 2}, {"the way back of rollout new", 2}});
  CHECK(last_entry().text == "prune the image other.bin, sha256 " + sha256("other"));

  fs::remove_all(originals);
  const Operator moved;
  for (const auto& file : fs::directory_iterator{lab / ""}) {
    const std::string name = file.path().filename();
    if (name == "image-cache" || name.starts_with("podwave.db")) {
      fs::rename(file.path(), moved / name);
    } else if (name == "secrets" || name.ends_with(".yaml")) {
      fs::copy(file.path(), moved / name, fs::copy_options::recursive);
    }
  }
  moved.ask({"rollback", "--all", "--yes"});
  CHECK(version() == before);
  const auto after = moved.ask(prune);
  CHECK(after.at("removed").as_array().size() == 2);
  CHECK(reasons_in(after.at("kept")) == Counts{{"the baseline of p001", 2}});
}

}  // namespace
}  // namespace podwave::test
