#include "plans/release.hpp"

#include <catch2/catch.hpp>

namespace podwave {
namespace {

using Lines = std::vector<std::string>;

Target hmc() {
  return {.expect = {{"HMC", {"1.10"}}, {"GPU_*", {"97.1F", "97.1E"}}}};
}

TEST_CASE("a target is met when every matching entry runs one of its versions") {
  const Inventory inventory{{"HMC", "1.10"}, {"GPU_0", " 97.1f "}, {"GPU_1", "97.1E"}, {"HMC_2", "other"}};
  CHECK(hmc().is_met_by(inventory));
  CHECK(hmc().can_judge(inventory));
  CHECK(hmc().misses(inventory).empty());
}

TEST_CASE("versions are compared as text, and each miss is named") {
  const Inventory inventory{{"HMC", "1.1"}, {"GPU_0", "97.1F"}, {"GPU_1", "97.00"}, {"GPU_2", "97.00"}};
  CHECK_FALSE(hmc().is_met_by(inventory));
  CHECK(hmc().can_judge(inventory));
  CHECK(hmc().misses(inventory) == Lines{"HMC runs 1.1, not 1.10", "GPU_1 runs 97.00, not 97.1F or 97.1E",
                                         "GPU_2 runs 97.00, not 97.1F or 97.1E"});
  CHECK(hmc().wanted_versions() == Lines{"1.10", "97.1F or 97.1E"});
  CHECK(hmc().running_versions(inventory) == Lines{"1.1", "97.1F and 97.00"});
}

TEST_CASE("an entry that is missing or has no version neither meets a target nor can be judged") {
  const Inventory missing{{"HMC", "1.10"}};
  const Inventory blank{{"HMC", "1.10"}, {"GPU_0", std::nullopt}};
  for (const Inventory& inventory : {missing, blank}) {
    CHECK_FALSE(hmc().is_met_by(inventory));
    CHECK_FALSE(hmc().can_judge(inventory));
    CHECK(hmc().running_versions(inventory) == Lines{"1.10", "unknown"});
  }
  CHECK(hmc().misses(missing) == Lines{"GPU_* is not in the inventory"});
}

}  // namespace
}  // namespace podwave
