#include "adapters/host/boot_menu.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/host/repository.hpp"

namespace podwave::test {
namespace {

using namespace adapters::host;

std::string menu_with_default(const std::string& chosen) {
  return fmt::format(
             "if [ \"${{next_entry}}\" ] ; then\n set default=\"${{next_entry}}\"\nelse\n set default=\"{}\"\nfi\n",
             chosen) +
         R"(function gfxmode {
	set gfxpayload="${1}"
}
menuentry 'Ubuntu' --class ubuntu $menuentry_id_option 'gnulinux-simple-u' {
	linux	/boot/vmlinuz-6.8.0-10 ro
}
submenu 'Advanced options' $menuentry_id_option 'gnulinux-advanced-u' {
	menuentry 'Linux 6.8.0-10' $menuentry_id_option 'gnulinux-6.8.0-10-advanced-u' {
		linux	/boot/vmlinuz-6.8.0-10 ro
	}
	menuentry "Linux 6.8.0-9" $menuentry_id_option 'gnulinux-6.8.0-9-advanced-u' {
		linux	/vmlinuz-6.8.0-9 ro
	}
}
# menuentry 'Gone' {
menuentry 'UEFI Firmware Settings' --id uefi-firmware {
	fwsetup
}
)";
}

}  // namespace

TEST_CASE("the kernel that will boot is that of GRUB's entry, by number, title or id") {
  const auto [chosen, environment, kernel] = GENERATE(table<std::string, std::string, std::string>({
      {"0", "saved_entry=1>1\nnext_entry=\n", "6.8.0-10"},
      {"1>1", "", "6.8.0-9"},
      {"Advanced options>Linux 6.8.0-9", "", "6.8.0-9"},
      {"gnulinux-advanced-u>gnulinux-6.8.0-9-advanced-u", "", "6.8.0-9"},
      {"${saved_entry}", "# GRUB\nsaved_entry=1>Linux 6.8.0-9\n####", "6.8.0-9"},
      {"${saved_entry}", "", "6.8.0-10"},
      {"0", "next_entry=1>1\n", "6.8.0-9"},
      {"Linux 6.8.0-9", "", "6.8.0-10"},
      {"2", "", ""},
  }));
  INFO(chosen << " with " << environment);
  const std::string configuration = menu_with_default(chosen);
  CHECK(BootMenu({"", configuration, environment, "vmlinuz-7.0", "5.0"}).next_kernel() == kernel);
}

TEST_CASE("grubby's word counts first, and without a menu the newest kernel, or else the running one") {
  const std::string configuration = menu_with_default("0");
  CHECK(BootMenu({"/boot/vmlinuz-5.14.0-503.el9.aarch64+64k", configuration}).next_kernel() ==
        "5.14.0-503.el9.aarch64+64k");
  const BootMenu bare{
      {.files = "config-7.0\nvmlinuz\nvmlinuz-6.8.0-10\nvmlinuz-6.8.0-9\nvmlinuz.old", .running = "5.0"}};
  CHECK(bare.next_kernel() == "6.8.0-10");
  CHECK(bare.command_to_choose("6.8.0-9") == std::nullopt);
  CHECK(BootMenu({.running = "5.0"}).next_kernel() == "5.0");
}

TEST_CASE("choosing a kernel also ends a choice for one boot") {
  const std::string configuration = menu_with_default("0");
  CHECK_THAT(BootMenu({"", configuration, "next_entry=1>1"}).command_to_choose("6.9").value(),
             Catch::Contains("gnulinux-advanced-u>gnulinux-6.9-advanced-u") && Catch::EndsWith("unset next_entry"));
}

TEST_CASE("a repository's release is read from a package's version, and from the host's own source") {
  CHECK(release_of_package("1:6.19.0.31200000-2307534.24.04") == "31.20");
  CHECK(release_of_package("1:6.14.14.30100100-2212064.24.04") == "30.10.1");
  CHECK(release_of_package("1:6.12.12.60400-2147987.22.04") == "6.4");
  CHECK(release_of_package("6.14.14-2204008.el9") == std::nullopt);

  const auto found = find_repository("amdgpu",
                                     "/a.repo:#baseurl=https://x/amdgpu/6.3/el/\n"
                                     "/a.repo:baseurl=https://mirror/amdgpu/amdgpu/30.10/el/9.6/main/\n");
  REQUIRE(found);
  CHECK(found->command_to_move("31.20") == "sed -i s,/amdgpu/30.10/,/amdgpu/31.20/,g /a.repo");
  CHECK_FALSE(find_repository("amdgpu", "/a.list:deb https://mirror/amdgpu/ubuntu/all noble main\n"));
}

}  // namespace podwave::test
