#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/cli/support/launching.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

std::string repeated(std::string_view piece, std::size_t times) {
  std::string text{piece};
  const std::size_t size = piece.size() * times;
  while (text.size() < size) text.append(text, 0, size - text.size());
  return text;
}

#ifdef __SANITIZE_ADDRESS__
// The sanitizer reserves terabytes that it never touches, and pads what is used.
const Words in_little_memory{
    "sh", "-c", "ASAN_OPTIONS=$ASAN_OPTIONS:quarantine_size_mb=16:hard_rss_limit_mb=1200 exec \"$@\"", "sh"};
#else
const Words in_little_memory{"prlimit", "--data=600000000"};
#endif

/// With far less memory than building any of these would take.
std::string refusal_of(const Operator& site) {
  const Finished finished = start_under(in_little_memory, site, {"check"})->wait();
  CHECK(finished.status == 2);
  return (finished.out + finished.err).substr(0, 2000);
}

TEST_CASE("input beyond the limits is refused with its cause, in little memory") {
  const Operator site;
  const auto refusal = [&](const std::string& fleet) {
    write_file(site / "fleet.yaml", "format: 1\n" + fleet);
    return refusal_of(site);
  };
  CHECK_THAT(refusal("pods: " + repeated("[", 30'000'000)), Contains("nested more than 32 deep"));
  CHECK_THAT(refusal("pods: [" + repeated("a,", 21'000'000) + "]"), Contains("more than 20,000,000 values"));
  CHECK_THAT(refusal("pods:\n" + repeated("- a\n", 21'000'000)), Contains("more than 20,000,000 values"));
  for (const char* device : {R"(name: "c[1-999999]", bmc: "b[1-999999]")", R"(name: c, bmc: "b[1-999999]")"}) {
    const std::string pod = fmt::format("- {{name: p, platform: redfish, devices: [{{role: compute, {}}}]}}\n", device);
    CHECK_THAT(refusal("pods:\n" + repeated(pod, 1000)), Contains("at most 2,000,000 devices"));
  }

  write_file(site / "devices.csv",
             "pod,platform,role,name,bmc\n" + repeated("p,redfish,compute,c[1-999999],b[1-999999]\n", 1000));
  CHECK_THAT(refusal("devices_from: devices.csv\n"), Contains("at most 2,000,000 devices"));
  write_file(site / "devices.csv", "pod,platform,role,name,bmc\n" + repeated("p,r,c,c,b\n", 5'000'000));
  CHECK_THAT(refusal("devices_from: devices.csv\n"), Contains("at most 20,000,000 cells"));
  write_file(site / "devices.csv", repeated("a,", 30'000'000));
  CHECK_THAT(refusal("devices_from: devices.csv\n"), Contains("at most 1 MiB"));

  std::filesystem::resize_file(site / "fleet.yaml", std::uintmax_t{1} << 40);
  CHECK_THAT(refusal_of(site), Contains("is larger than"));
}

}  // namespace
}  // namespace podwave::test
