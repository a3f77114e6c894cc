#include "adapters/access/json.hpp"

#include <catch2/catch.hpp>

namespace podwave::test {

using adapters::Json;

TEST_CASE("a reply reads as its own text says, however many others were parsed and remembered") {
  constexpr long texts = 2000;
  std::vector<Json> kept;
  kept.reserve(texts);
  long wrong = 0;
  for (long number = 0; number < texts; ++number) {
    const std::string text = R"({"Reading":)" + std::to_string(number) + "}";
    for (int repeats = 0; repeats < 3; ++repeats) wrong += Json::parse(text)["Reading"].integer() == number ? 0 : 1;
    kept.push_back(Json::parse(text));
  }
  CHECK(wrong == 0);
  CHECK(kept.front()["Reading"].integer() == 0);
  for (int repeats = 0; repeats < 3; ++repeats) CHECK_FALSE(Json::parse(R"({"Reading":)"));
}

}  // namespace podwave::test
