#include "adapters/io/echoes.hpp"

#include <catch2/catch.hpp>

#include "tests/adapters/transports/small_lab.hpp"

namespace podwave::test {
namespace {

std::string heard(int status, std::string body, const std::string& password) {
  io::HttpResponse response{.status = status, .body = std::move(body)};
  io::blank_out_echoes({.login = io::Login{.user = "admin", .password = Secret{password}},
                        .token = Secret{"bearer-0123456789"},
                        .session_token = Secret{"session-0123456789"}},
                       response);
  return response.body;
}

TEST_CASE("credentials that a reply quotes are blanked out, in each form that they were sent in") {
  CHECK(heard(400, R"(se"same, se\"same, Basic YWRtaW46c2Uic2FtZQ==.)", "se\"same") ==
        "(a secret), (a secret), Basic (a secret).");
  CHECK(heard(200, "bearer-0123456789 session-0123456789", "x") == "(a secret) (a secret)");
}

TEST_CASE("a password is blanked out however a reply escapes it, and in its headers too") {
  CHECK(heard(400, R"(a\u0026b\/\u00E9\ud83d\udd11, a%26b%2f%C3%A9%F0%9F%94%91.)", "a&b/é🔑") ==
        "(a secret), (a secret).");
  CHECK(heard(400, R"(50%25\n, 50%25\\n)", R"(50%25\n)") == "(a secret), (a secret)");

  io::HttpResponse redirect{.status = 302, .headers = {{"location", "https://sso.invalid/?t=abc123"}}};
  io::blank_out_echoes({.session_token = Secret{"abc123"}}, redirect);
  CHECK(redirect.headers.at(0).second == "https://sso.invalid/?t=(a secret)");
}

TEST_CASE("a password that is an ordinary word spoils no good reply") {
  CHECK(heard(200, R"({"State":"Enabled"})", "Enabled") == R"({"State":"Enabled"})");
}

TEST_CASE("a token that a host sends back does not get past the HTTPS client") {
  SmallLab lab;
  // The answer to this is all x.
  io::HttpRequest request = lab.request(io::Method::get, "/large");
  request.session_token = Secret{std::string(100, 'x')};
  CHECK(lab.finish(lab.http->send(request))->body.starts_with("(a secret)"));
}

}  // namespace
}  // namespace podwave::test
