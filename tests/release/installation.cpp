#include "tests/release/installation.hpp"

#include <catch2/catch.hpp>

#include "plans/base/text.hpp"

namespace podwave::test {

std::string output_of(const Words& words) {
  const Finished finished = Process{words}.wait();
  INFO(join(words, " ") << '\n' << finished.out << finished.err);
  REQUIRE(finished.status == 0);
  return finished.out;
}

std::filesystem::path build_folder() {
  return podwave_program().parent_path();
}

Installation::Installation() {
  output_of({"cmake", "--install", build_folder(), "--prefix", prefix_.path()});
}

}  // namespace podwave::test
