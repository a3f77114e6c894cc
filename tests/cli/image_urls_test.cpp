#include <cstdlib>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/digest.hpp"
#include "plans/base/text.hpp"
#include "tests/cli/image_server.hpp"
#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

struct ImageShop {
  ImageShop() {
    write_file(lab / "secrets/store", "sesame\n");
    write_file(lab / "secrets/inner", "inner\n");
    lab.edit("fleet.yaml", "\npods:",
             fmt::format("\nimages:\n  ca_file: secrets/ca.pem\n  token_files:\n    {}: secrets/store\n"
                         "    {}: secrets/inner\npods:",
                         server.url("/team"), server.url("/team/inner/")));
    write_file(lab / "url.yaml", fmt::format("format: 1\nname: url\nplatforms:\n  gb300-nvl72:\n    compute.bmc:\n"
                                             "      {{version: v, image: \"{}\", sha256: \"{}\"}}\n",
                                             server.url("/team/fw.bin"), sha256("firmware")));
  }

  [[nodiscard]] Finished fetch() const { return lab.run({"images", "fetch", "url.yaml"}); }

  LabOperator lab{"gb300-nvl72=1"};
  ImageServer server{lab / "lab"};
  fs::path copy = lab / "image-cache/sha256" / sha256("firmware") / "fw.bin";
};

TEST_CASE_METHOD(ImageShop, "a download follows redirects, and a token goes only to the URLs that it is for") {
  ImageServer other{lab / "lab"};
  server.redirect("/team/fw.bin", "inner/a");
  server.redirect("/team/inner/a", "/team/../teams/b");
  server.redirect("/teams/b", other.url("/team/c?signature=1"));
  // It is stored as it comes, whatever the server calls its encoding.
  other.reply("/team/c?signature=1", "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: 8\r\n\r\nfirmware");
  setenv("https_proxy", other.url("").c_str(), 1);
  const Finished fetched = fetch();
  unsetenv("https_proxy");
  INFO(fetched.out << fetched.err);
  CHECK(fetched.status == 0);
  CHECK(read_file(copy) == "firmware");
  CHECK(server.take_requests() == Words{"/team/fw.bin Bearer sesame", "/team/inner/a Bearer inner", "/teams/b"});
  CHECK(other.take_requests() == Words{"/team/c?signature=1"});

  CHECK(lab.ask({"images", "fetch", "url.yaml"}).at("verified") == 1);
  CHECK(server.take_requests().empty());
}

TEST_CASE_METHOD(ImageShop, "a download that fails names the cause and caches nothing") {
  const auto check_failure = [&](const std::string& cause) {
    const Finished failed = fetch();
    CHECK(failed.status == 4);
    CHECK_THAT(failed.out, Contains(server.url("/team/fw.bin")) && Contains(cause) && !Contains("sesame"));
    CHECK_FALSE(fs::exists(copy.parent_path()));
  };
  check_failure("answers 404");
  server.reply("/team/fw.bin", "HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n");
  check_failure("images.token_files");
  server.reply("/team/fw.bin", "HTTP/1.1 200 OK\r\nContent-Length: 8\r\n\r\nfirm");
  check_failure("the connection was closed");
  server.hold("/team/fw.bin", "<html>Log in</html>");
  check_failure("expected sha256");
  server.redirect("/team/fw.bin", "http" + server.url("/plain").substr(5));
  check_failure("other than an https URL");
  server.redirect("/team/fw.bin", "fw.bin");
  check_failure("more than 5 times");
  lab.edit("fleet.yaml", "images:\n  ca_file: secrets/ca.pem", "images:");
  check_failure("images.ca_file");
}

TEST_CASE_METHOD(ImageShop, "a token's URLs must be https ones without a login") {
  lab.edit("fleet.yaml", server.url("/team"), GENERATE("http://127.0.0.1/", "https://me:sesame@127.0.0.1/", "store"));
  const Finished checked = lab.run({"check", "fleet.yaml"});
  CHECK(checked.status == 2);
  CHECK_THAT(checked.out, Contains("https://HOST/FOLDER/") && !Contains("sesame"));
}

TEST_CASE_METHOD(ImageShop, "plan fetches an image with a URL, and a rehearsal only uses what is cached") {
  const fs::path image = lab.new_image("compute.bmc");
  const std::string target = "/team/" + image.filename().string();
  server.hold(target, read_file(image));
  lab.edit("releases/new.yaml", "images/" + image.filename().string(), server.url(target));
  fs::remove(image);

  const Finished early = lab.run({"rehearse", "releases/new.yaml"});
  CHECK(early.status == 2);
  CHECK_THAT(early.err, Contains("is not cached") && Contains("podwave images fetch"));
  CHECK_FALSE(fs::exists(lab / "image-cache"));
  lab.serve();
  lab.plan();
  CHECK(lab.ask({"rehearse", "releases/new.yaml"}).at("outcome") == "completed");
  CHECK(server.take_requests() == Words{target + " Bearer sesame"});
}

TEST_CASE("preflight refuses a mirror that has other bytes, and says what it could not check") {
  LabOperator lab{"redfish=1"};
  ImageServer mirror{lab / "lab"};
  lab.edit("fleet.yaml", "https://mirror.invalid/images", mirror.url("/m") + "\nimages: {ca_file: secrets/ca.pem}");
  lab.serve();
  lab.plan();
  CHECK_THAT(lab.run({"preflight", "new.plan"}).err, Contains("Not checked") && Contains("answers 404"));

  for (const auto& image : fs::directory_iterator{lab.new_image("compute.bmc").parent_path()})
    mirror.hold("/m/" + image.path().filename().string(), read_file(image.path()));
  const Finished passed = lab.run({"preflight", "new.plan"});
  CHECK(passed.status == 0);
  CHECK_THAT(passed.err, !Contains("Not checked"));

  const std::string asked = mirror.take_requests().back();
  mirror.hold(asked, GENERATE(std::string{"short"}, std::string(1'000'000, 'x')));
  const Finished refused = lab.run({"apply", "new.plan", "--yes"});
  CHECK(refused.status == 4);
  CHECK_THAT(refused.err, Contains("a mirror has other files") && Contains(asked));
}

TEST_CASE("switches and hosts are sent to their building's mirror, which preflight checks") {
  LabOperator lab{"gb300-nvl72=1"};
  ImageServer mirror{lab / "lab"};
  lab.edit("fleet.yaml", "mirror: https://mirror.invalid/images",
           "mirrors: {building: {b1: \"" + mirror.url("/b1") + "\"}}\nimages: {ca_file: secrets/ca.pem}");
  write_file(lab / "profiles/gb300-nvl72.yaml",
             "format: 1\nname: gb300-nvl72\nextends: gb300-nvl72\n"
             "roles: {compute: {with: {image_from: mirror}}, switch: {with: {image_from: mirror}}}\n");
  lab.serve();
  const std::string os = lab.new_image("switch.os").filename().string();
  const std::string nic = lab.new_image("compute.nic").filename().string();
  CHECK_THAT(lab.run({"plan", "releases/new.yaml", "--steps", "p001"}).out,
             Contains(mirror.url("/b1/" + os)) && Contains(mirror.url("/b1/" + nic)));

  lab.plan();
  mirror.hold("/b1/" + os, "another image");
  const Finished refused = lab.run({"preflight", "new.plan"});
  CHECK(refused.status == 4);
  CHECK_THAT(refused.err, Contains("a mirror has other files") && Contains(os));
  CHECK_THAT(join(mirror.take_requests()),
             Contains(nic) && !Contains(lab.new_image("compute.hmc").filename().string()));
}

}  // namespace
}  // namespace podwave::test
