// The driver steps with Debian's own apt, dpkg, DKMS, kmod, GRUB scripts, dnf and rpm.
#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/adapters/scratch_root.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;
using Lines = std::vector<std::string>;

/// Comparing with this prints them.
const Lines no_problems;

Target driver_release(const std::string& version, Lines packages) {
  return {.component = "compute.driver", .expect = {{"driver", {version}}}, .packages = std::move(packages)};
}

Failure::Kind kind_of(const ScratchRoot::Result& result) {
  REQUIRE(std::holds_alternative<Failure>(result));
  return std::get<Failure>(result).kind;
}

struct NvidiaRoot : ScratchRoot {
  NvidiaRoot() {
    add({.name = "compute.driver",
         .inventory_id = "driver",
         .source = Component::Source::packages,
         .settings = {{"dkms", "nvidia"},
                      {"family", "nvidia-* libnvidia-*"},
                      {"matched", "nvidia-fabric*manager* libnvidia-compute*"},
                      {"stream", "nvidia-driver:{branch}-open"}}},
        "packages.install");
  }

  /// What the driver is once that kernel has booted.
  std::string boot(const std::string& kernel = "6.8.0-9") {
    run("boot-into " + kernel);
    return scan().inventory.at("driver").value_or("none");
  }
};

struct AptRoot : NvidiaRoot {
  bool start() {
    return ScratchRoot::start({"common.sh", "debian.sh"},
                              {"apt-get", "dpkg-scanpackages", "dkms", "modinfo", "grub-mkconfig", "as"});
  }

  /// The libraries and the module's source are left to apt.
  static Target release(const std::string& version) {
    const std::string branch = version.substr(0, 3);
    return driver_release(version, {fmt::format("nvidia-driver-{}-open={}-1", branch, version),
                                    fmt::format("nvidia-fabricmanager-{}={}-1", branch, version)});
  }

  static Target kernel(const std::string& version) {
    return {
        .component = "compute.packages",
        .expect = {{"kernel", {version}}},
        .packages = {fmt::format("linux-image-{0}={0}.1", version), fmt::format("linux-headers-{0}={0}.1", version)}};
  }

  /// Follows GRUB's default to its kernel, without the parser under test.
  std::string default_kernel() {
    return run(R"sh(id=$(sed -n 's/^ *set default=".*>\(.*\)"$/\1/p' /boot/grub/grub.cfg) && [ -n "$id" ] &&
                    sed -n "/'$id' {/,/}/s,.*/vmlinuz-\([^ ]*\) .*,\1,p" /boot/grub/grub.cfg)sh");
  }
};

}  // namespace

TEST_CASE_METHOD(AptRoot, "real apt takes a held driver up, down and across branches", "[long]") {
  if (!start()) return;
  run("apt-get install -y nvidia-container-toolkit && apt-mark hold nvidia-container-toolkit");
  const auto holds_of = [](const std::string& branch) {
    return fmt::format(
        "libnvidia-compute-{0}\nnvidia-container-toolkit\nnvidia-dkms-{0}-open\nnvidia-driver-{0}-open\n"
        "nvidia-fabricmanager-{0}\n",
        branch);
  };
  // 580.1.0 is not the newest of its branch, so apt would not choose its dependencies by itself.
  for (const std::string version : {"570.1.0", "580.1.0", "580.2.0", "580.1.0", "570.1.0"}) {
    INFO(version);
    CHECK(preflight(release(version)) == no_problems);
    REQUIRE(said(carry_out(release(version))) == "ok");
    CHECK(boot() == version);
    CHECK(run("apt-mark showhold") == holds_of(version.substr(0, 3)));
    CHECK_THAT(run("apt-get -s dist-upgrade"), !Contains("Inst "));
  }
  intents.clear();
  CHECK(said(carry_out(release("570.1.0"))) == "ok: already installed");
  CHECK(intents.empty());
  CHECK(scan().traits.at("os") == run(". /etc/os-release; printf %s $ID-$VERSION_ID"));
}

TEST_CASE_METHOD(AptRoot, "real apt shows what a release would break, and a failed install keeps the holds", "[long]") {
  if (!start()) return;
  REQUIRE(said(carry_out(release("580.1.0"))) == "ok");
  boot();
  const std::string holds = run("apt-mark showhold");

  CHECK_THAT(preflight(release("580.3.0")).at(0), Contains("Version '580.3.0-1' for 'nvidia-driver-580-open' was not"));
  CHECK(kind_of(carry_out(release("580.3.0"))) == Failure::Kind::rejected);
  CHECK(run("apt-mark showhold") == holds);

  CHECK(preflight(driver_release("580.2.0", {"nvidia-driver-580-open=580.2.0-1"})) ==
        Lines{"h1: the release would split driver 580.2.0 from nvidia-fabricmanager-580 580.1.0; name that in the "
              "release too"});
  run("apt-get install -y site-monitor");
  CHECK(preflight(release("570.1.0")) ==
        Lines{"h1: the install would remove site-monitor, which the profile's `family` does not name"});
  const Result refused = carry_out(release("570.1.0"));
  CHECK(kind_of(refused) == Failure::Kind::rejected);
  CHECK_THAT(said(refused), Contains("would remove site-monitor"));
  CHECK(run("dpkg-query -W -f '${Status}' site-monitor") == "install ok installed");
  CHECK(run("apt-mark showhold") == holds);

  run("apt-mark unhold nvidia-fabricmanager-580 && apt-get upgrade -y");
  CHECK(scan().inventory.at("driver") == "580.1.0 (split from nvidia-fabricmanager-580 580.2.0)");
  CHECK(said(carry_out(release("580.1.0"))) == "ok");
  CHECK(scan().inventory.at("driver") == "580.1.0");
  CHECK(run("apt-mark showhold") == holds);
}

TEST_CASE_METHOD(AptRoot, "real apt goes on or back from a driver that is half unpacked", "[long]") {
  if (!start()) return;
  REQUIRE(said(carry_out(release("580.1.0"))) == "ok");
  for (const std::string version : {"580.1.0", "580.2.0"}) {
    INFO(version);
    run("dpkg --unpack /repo/main/nvidia-driver-580-open_580.2.0-1_all.deb && ! apt-get check");
    CHECK(said(carry_out(release(version))) == "ok");
    CHECK(boot() == version);
  }
  run("dpkg --purge --force-depends nvidia-driver-580-open libnvidia-compute-580 && "
      "dpkg --unpack /repo/main/nvidia-driver-570-open_570.1.0-1_all.deb && ! apt-get check");
  CHECK(said(carry_out(release("580.2.0"))) == "ok");
  run("apt-get check");
}

TEST_CASE_METHOD(AptRoot, "real DKMS must have built the driver for the kernel that GRUB will start", "[long]") {
  if (!start()) return;
  run("apt-get install -y linux-image-6.8.0-10 nvidia-container-toolkit && apt-mark hold nvidia-container-toolkit");
  CHECK_THAT(
      said(carry_out(release("580.1.0"))),
      Contains("DKMS has not installed nvidia 580.1.0 for kernel 6.8.0-10, which will boot") && Contains("headers"));
  CHECK_THAT(run("apt-mark showhold"), Contains("nvidia-container-toolkit"));

  run("echo GRUB_DEFAULT=saved >/etc/default/grub && update-grub && grub-editenv - set 'saved_entry=1>2'");
  CHECK(said(carry_out(release("580.1.0"))) == "ok: already installed");

  run("grub-editenv - set next_entry=gnulinux-simple-51c0 && apt-get install -y linux-headers-6.8.0-10");
  CHECK(said(carry_out(release("580.1.0"))) == "ok");
  CHECK(boot("6.8.0-10") == "580.1.0");
}

TEST_CASE_METHOD(AptRoot, "a new kernel gets the unchanged driver's module, and going back makes GRUB start the old",
                 "[long]") {
  if (!start()) return;
  add({.name = "compute.packages",
       .inventory_id = "package/*",
       .source = Component::Source::packages,
       .settings = {{"family", "linux-image-* linux-headers-*"}}},
      "packages.install");
  REQUIRE(said(carry_out(release("580.1.0"))) == "ok");
  boot();
  const Target old = kernel("6.8.0-9");
  CHECK(preflight(kernel("6.8.0-10"), &old) == no_problems);

  // As when a newer kernel's hooks have failed before they came to the menu.
  run("touch /boot/vmlinuz-6.8.0-11");
  CHECK(said(carry_out(old)) == "ok");
  run("update-grub && rm /boot/vmlinuz-6.8.0-11");
  CHECK(default_kernel() == "6.8.0-9\n");

  CHECK(said(carry_out(kernel("6.8.0-10"))) == "ok");
  run("mv /boot/initrd.img-6.8.0-10 /tmp");
  CHECK_THAT(said(carry_out(kernel("6.8.0-10"))), Contains("no initramfs for kernel 6.8.0-10"));
  run("mv /tmp/initrd.img-6.8.0-10 /boot/initramfs-6.8.0-10.img");
  CHECK(said(carry_out(kernel("6.8.0-10"))) == "ok");
  CHECK(said(carry_out(kernel("6.8.0-10"), "packages.modules")) == "ok");
  CHECK(default_kernel() == "6.8.0-10\n");
  CHECK(boot("6.8.0-10") == "580.1.0");
  CHECK(scan().inventory.at("kernel") == "6.8.0-10");
  CHECK(scan().inventory.at("package/linux-image-6.8.0-10") == "6.8.0-10.1");

  CHECK(said(carry_out(old)) == "ok");
  CHECK(said(carry_out(old, "packages.modules")) == "ok: already built");
  CHECK(default_kernel() == "6.8.0-9\n");
}

TEST_CASE_METHOD(AptRoot, "real apt finds amdgpu in the folder of its release, there and back", "[long]") {
  if (!start()) return;
  profile.components[0].settings = {{"dkms", "amdgpu"}, {"family", "amdgpu-dkms*"}, {"repository", "amdgpu"}};
  const Target old = driver_release("6.16.13", {"amdgpu-dkms=1:6.16.13.30300100-2303411.24.04"});
  const Target next = driver_release("31.20", {"amdgpu-dkms=1:6.19.0.31200000-2307534.24.04"});
  CHECK(preflight(next, &old) == no_problems);
  CHECK(said(carry_out(next)) == "ok");
  CHECK(run("modinfo -k 6.8.0-9 -F version amdgpu") == "6.19.0\n");
  CHECK(scan().inventory.at("repository") == "31.20");
  CHECK(said(carry_out(old)) == "ok");
  CHECK(run("modinfo -k 6.8.0-9 -F version amdgpu") == "6.16.13\n");
  CHECK(run("cat /etc/apt/sources.list.d/amdgpu.list") == "deb [trusted=yes] file:/repo/amdgpu/30.30.1/ubuntu ./\n");
}

TEST_CASE_METHOD(NvidiaRoot, "real dnf takes a locked driver up, down and across module streams", "[long]") {
  if (!start({"common.sh", "redhat.sh"}, {"dnf", "rpmbuild", "createrepo_c", "modinfo", "as"})) return;
  const auto release = [](const std::string& version) {
    return driver_release(version, {fmt::format("nvidia-open-{}={}-1.el9", version.substr(0, 3), version),
                                    fmt::format("nvidia-fabric-manager={}-1.el9", version)});
  };
  const std::string list_locks = "grep -v -e '^#' -e '^$' /etc/dnf/plugins/versionlock.list | sort";
  const auto locks_of = [](const std::string& version) {
    return fmt::format(
        "libnvidia-compute-with-a-name-too-long-for-its-column-3:{0}-1.el9.*\n"
        "nvidia-fabric-manager-3:{0}-1.el9.*\nnvidia-open-{1}-3:{0}-1.el9.*\n",
        version, version.substr(0, 3));
  };
  for (const std::string version : {"570.1.0", "580.2.0", "580.1.0"}) {
    INFO(version);
    CHECK(preflight(release(version)) == no_problems);
    REQUIRE(said(carry_out(release(version))) == "ok");
    CHECK(boot() == version);
    CHECK(run(list_locks) == locks_of(version));
  }
  CHECK(scan().traits.at("os") == "rhel-9.6");
  CHECK_THAT(preflight(driver_release("570.1.0", {"nvidia-open-570=570.1.0-1.el9"})).at(0),
             Contains("would split driver 570.1.0 from nvidia-fabric-manager 580.1.0"));
  CHECK_THAT(preflight(release("580.3.0")).at(0), Contains("Unable to find a match"));
  CHECK(kind_of(carry_out(release("580.3.0"))) == Failure::Kind::rejected);
  CHECK(run(list_locks) == locks_of("580.1.0"));

  run("dnf -y install site-monitor");
  const Result refused = carry_out(release("570.1.0"));
  CHECK(kind_of(refused) == Failure::Kind::rejected);
  CHECK(run("rpm -q site-monitor") == "site-monitor-1-1.noarch\n");
  CHECK(run(list_locks) == locks_of("580.1.0"));
}

}  // namespace podwave::test
