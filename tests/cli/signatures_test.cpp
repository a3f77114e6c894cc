#include <catch2/catch.hpp>

#include "plans/base/digest.hpp"
#include "plans/planner/plan_file.hpp"
#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

const Words ed25519{"-algorithm", "ed25519"};
const Words ecdsa{"-algorithm", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"};
const Words rsa{"-algorithm", "rsa"};

void openssl(Words words, const Words& more = {}) {
  words.insert(words.begin(), "openssl");
  words.insert(words.end(), more.begin(), more.end());
  const Finished finished = Process{words}.wait();
  INFO(finished.err);
  REQUIRE(finished.status == 0);
}

struct SigningSite {
  void make_key(const std::string& name, const Words& kind) const {
    openssl({"genpkey", "-out", lab / (name + ".key")}, kind);
    openssl({"pkey", "-pubout", "-in", lab / (name + ".key"), "-out", lab / (name + ".pub")});
  }
  void require_keys(const std::string& list) const {
    lab.edit("fleet.yaml", "known_hosts:", "release_keys: " + list + separator() + "known_hosts:");
  }
  /// With `openssl dgst` if it is given options.
  void sign(const fs::path& file, const std::string& name, Words options = {}) const {
    const std::string key = lab / (name + ".key");
    const std::string signature = file.string() + ".sig";
    if (options.empty()) return openssl({"pkeyutl", "-sign", "-rawin", "-inkey", key, "-in", file, "-out", signature});
    options.insert(options.begin(), "dgst");
    openssl(options, {"-sign", key, "-out", signature, file});
  }
  void sign_all(const std::string& name, const Words& options = {}) const {
    for (const auto& file : fs::recursive_directory_iterator{lab / "releases"}) {
      if (file.path().extension() == ".yaml") sign(file.path(), name, options);
    }
  }
  void check_refusal(const Words& command, const std::string& cause) const {
    const Finished refused = lab.run(command);
    CHECK(refused.status == 2);
    CHECK_THAT(refused.out + refused.err, Contains(cause));
  }
  [[nodiscard]] std::string separator() const {
    return read_file(lab / "fleet.yaml").find("trust: {") != std::string::npos ? ", " : "\n  ";
  }

  LabOperator lab{"redfish=1"};
};

TEST_CASE_METHOD(SigningSite, "a release is taken with the signatures that openssl makes, and not once it is changed") {
  const auto [kind, options] = GENERATE(table<Words, Words>({{ed25519, {}},
                                                             {ecdsa, {"-sha256"}},
                                                             {rsa, {"-sha256"}},
                                                             {rsa, {"-sha512", "-sigopt", "rsa_padding_mode:pss"}}}));
  make_key("other", ed25519);
  make_key("ours", kind);
  require_keys("[other.pub, ours.pub]");
  sign_all("ours", options);
  lab.ask({"check"});
  write_file(lab / "releases/old.yaml", read_file(lab / "releases/old.yaml") + "\n");
  check_refusal({"check", "releases/new.yaml"}, "releases/old.yaml.sig is not its signature");
}

TEST_CASE_METHOD(SigningSite, "check, plan and rollback refuse a release that is unsigned or signed by a stranger") {
  make_key("ours", ed25519);
  make_key("stranger", ed25519);
  require_keys("ours.pub");
  const auto check_all = [&](const std::string& cause) {
    check_refusal({"check"}, cause);
    check_refusal({"plan", "releases/new.yaml"}, cause);
    check_refusal({"rollback", "--pod", "p001", "--to", "releases/new.yaml", "--yes"}, cause);
  };
  check_all("there is no releases/new.yaml.sig");
  sign_all("stranger");
  check_all("releases/new.yaml.sig is not its signature");
}

TEST_CASE_METHOD(SigningSite, "a key that cannot vouch for a release is refused") {
  make_key("weak", {"-algorithm", "rsa", "-pkeyopt", "rsa_keygen_bits:1024"});
  const auto [file, cause] = GENERATE(table<std::string, std::string>({{"weak.pub", "too weak"},
                                                                       {"weak.key", "a private key"},
                                                                       {"secrets/ca.pem", "no public key"},
                                                                       {"gone.pub", "No such file"},
                                                                       {"[]", "release_keys"}}));
  require_keys(file);
  sign_all("weak", {"-sha256"});
  check_refusal({"check", "fleet.yaml"}, cause);
  check_refusal({"plan", "releases/new.yaml", "--no-scan"}, cause);
}

TEST_CASE_METHOD(SigningSite, "a plan file is no way round the signatures") {
  lab.serve();
  lab.plan();
  make_key("ours", ed25519);
  require_keys("ours.pub");
  check_refusal(apply_new_plan, "there is no releases/new.yaml.sig");
  sign_all("ours");
  lab.ask({"preflight", "new.plan"});

  Plan plan = read_plan(read_file(lab / "new.plan"), "new.plan");
  const auto save = [&] {
    plan.id = digest_of(plan);
    write_file(lab / "new.plan", write_plan(plan));
  };
  SECTION("with another image") {
    Image& image = plan.targets.at(plan.changes.at(0).target).image.value();
    image.sha256 = sha256("another");
    image.file = fs::path{"image-cache/sha256"} / image.sha256 / image.file.filename();
    save();
    check_refusal(apply_new_plan, "is not its release's");
  }
  SECTION("with no release") {
    plan.release_files.clear();
    save();
    check_refusal(apply_new_plan, "does not say which files");
  }
  SECTION("with a release that has been signed anew") {
    write_file(lab / "releases/old.yaml", read_file(lab / "releases/old.yaml") + "\n");
    sign_all("ours");
    check_refusal(apply_new_plan, "has changed since the plan was made");
  }
}

}  // namespace
}  // namespace podwave::test
