#include "adapters/emulator/servers/form_parser.hpp"

#include <catch2/catch.hpp>

namespace podwave::emulator {
namespace {

const std::string near_misses = "\r\n--edg\r\n-edge--edge\r\n\r\n\r";
const std::string form =
    "preamble\r\n--edge\r\n"
    "Content-Disposition: form-data; name=first\r\n\r\n"
    "\r\n--edge\r\n"
    "content-disposition: form-data; filename=\"a; name=\\\"b\\\"\"; name=\"second\"\r\n"
    "Content-Type: application/octet-stream\r\n\r\n" +
    near_misses + "\r\n--edge--";

std::optional<std::vector<WebPart>> parse(std::string_view text, std::size_t piece) {
  FormParser parser{"edge"};
  for (std::size_t start = 0; start < text.size(); start += piece) parser.feed(text.substr(start, piece));
  return parser.finish();
}

TEST_CASE("a form reads the same in pieces of any size") {
  for (std::size_t piece = 1; piece <= form.size(); ++piece) {
    const std::vector<WebPart> parts = parse(form + "\r\nepilogue", piece).value();
    REQUIRE(parts.size() == 2);
    CHECK(parts[0].name == "first");
    CHECK(parts[0].content.size == 0);
    CHECK(parts[1].name == "second");
    CHECK(parts[1].file_name == "a; name=\"b\"");
    CHECK(parts[1].content_type == "application/octet-stream");
    CHECK(parts[1].content.head == near_misses);
  }
}

TEST_CASE("a form that is cut short or malformed gives no parts") {
  for (std::size_t size = 0; size < form.size(); ++size) CHECK_FALSE(parse(form.substr(0, size), 7));
  CHECK_FALSE(parse("--edge\r\nno colon\r\n\r\na\r\n--edge--", 7));
  CHECK_FALSE(parse("--edge\r\nlong: " + std::string(20'000, 'x') + "\r\n\r\na\r\n--edge--", 100));
}

}  // namespace
}  // namespace podwave::emulator
