#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/adapters/transports/small_lab.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

using Words = std::vector<std::string>;

bool has_or_skip(SmallLab& lab, const std::string& program) {
  if (require_success(lab.run({"sh", "-c", "command -v " + program})).status == 0) return true;
  skip(program + " is not installed");
  return false;
}

io::CommandOutput run_with(SmallLab& lab, Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return require_success(lab.run(std::move(words)));
}

/// Prints the body and then the status.
std::string curl(SmallLab& lab, const Words& options) {
  const std::string url = fmt::format("https://127.3.2.1:{}/thing", lab.ports.https);
  const io::CommandOutput output = run_with(
      lab, {"curl", "-q", "-sS", "--noproxy", "*", "--cacert", lab.folder / "ca.pem", "-w", " %{http_code}", url},
      options);
  return output.out + output.err;
}

io::CommandOutput openssh(SmallLab& lab, const std::string& program, const Words& more) {
  return run_with(lab,
                  {program, "-F", "/dev/null", "-i", lab.folder / "id_ed25519", "-oIdentityAgent=none",
                   "-oBatchMode=yes", "-oStrictHostKeyChecking=yes", fmt::format("-oPort={}", lab.ports.ssh),
                   "-oUserKnownHostsFile=" + (lab.folder / "known_hosts").string()},
                  more);
}

TEST_CASE("curl trusts a lab, logs in and uploads a form") {
  SmallLab lab;
  if (!has_or_skip(lab, "curl")) return;
  const std::string image = write_noise(lab.folder / "image.bin", 3'000'000);
  CHECK(curl(lab, {"-u", "me:a:b", "-F", "UpdateParameters={};type=application/json", "-F",
                   "UpdateFile=@" + (lab.folder / "image.bin").string()}) == "127.3.2.1 200");

  const emulator::WebRequest& seen = lab.hosts.requests.at(0);
  CHECK(seen.login.value().password.reveal() == "a:b");
  CHECK(seen.parts.at(0).content.head == "{}");
  CHECK(seen.parts.at(1).file_name == "image.bin");
  CHECK(is_upload_of(seen.parts.at(1).content, image));
}

TEST_CASE("the HTTPS server itself turns down what no host could read") {
  SmallLab lab;
  if (!has_or_skip(lab, "curl")) return;
  write_noise(lab.folder / "large", 5'000'000);
  CHECK_THAT(curl(lab, {"-H", "Transfer-Encoding: chunked", "-F", "a=b"}), Catch::EndsWith(" 411"));
  CHECK_THAT(curl(lab, {"-H", "Content-Length:", "-F", "a=b"}), Catch::EndsWith(" 411"));
  CHECK_THAT(curl(lab, {"-H", "Content-Length: many", "-d", "a"}), Catch::EndsWith(" 400"));
  CHECK_THAT(curl(lab, {"-H", "Content-Type: multipart/form-data; boundary=x", "-d", "a"}), Catch::EndsWith(" 400"));
  CHECK_THAT(curl(lab, {"--data-binary", "@" + (lab.folder / "large").string()}), Catch::EndsWith(" 413"));
  CHECK_THAT(curl(lab, {"-H", "X-Long: " + std::string(60'000, 'x')}), Catch::EndsWith(" 431"));
  CHECK_THAT(curl(lab, {"-X", "BREW"}), Catch::EndsWith(" 501"));
  CHECK(lab.hosts.requests.empty());
  CHECK(lab.hosts.uploads_under_way == 0);
}

TEST_CASE("the HTTPS server resumes TLS sessions") {
  SmallLab lab;
  if (!has_or_skip(lab, "openssl")) return;
  const std::string script = R"(printf 'GET / HTTP/1.0\r\n\r\n' | openssl s_client -ign_eof "$@")";
  const auto connect = [&](const std::string& host, const char* option) {
    const std::string address = fmt::format("{}:{}", host, lab.ports.https);
    return require_success(lab.run({"sh", "-c", script, "sh", "-connect", address, option, lab.folder / "session"}))
        .out;
  };
  CHECK_THAT(connect("127.3.2.1", "-sess_out"), Catch::Contains("New, TLS"));
  CHECK_THAT(connect("127.3.2.1", "-sess_in"), Catch::Contains("Reused, TLS"));
  CHECK_THAT(connect("127.3.2.2", "-sess_in"), Catch::Contains("New, TLS"));
}

TEST_CASE("OpenSSH's ssh trusts a lab and runs a command") {
  SmallLab lab;
  if (!has_or_skip(lab, "ssh")) return;
  const io::CommandOutput output = openssh(lab, "ssh", {"admin@127.3.2.1", "uname", "-r"});
  CHECK(output.err == "uname -r");
  CHECK(output.out == "admin@127.3.2.1");
  CHECK(output.status == 7);
  CHECK(openssh(lab, "ssh", {"admin@127.3.2.1", "large"}).out.size() == ObedientHosts::large_size);
  CHECK(openssh(lab, "ssh", {"admin@127.3.2.1", "drop"}).status == 255);
  CHECK_THAT(openssh(lab, "ssh", {"guest@127.3.2.1", "true"}).err, Catch::Contains("Permission denied"));
}

TEST_CASE("OpenSSH's sftp puts a file where it may") {
  SmallLab lab;
  if (!has_or_skip(lab, "sftp")) return;
  const std::string image = write_noise(lab.folder / "image", 5'000'001);
  const auto put = [&](const char* path) {
    write_file(lab.folder / "batch", fmt::format("put \"{}\" {}\n", (lab.folder / "image").string(), path));
    return openssh(lab, "sftp", {"-b", lab.folder / "batch", "admin@127.3.2.1"});
  };
  CHECK_THAT(put("/etc/image").err, Catch::Contains("Permission denied"));
  CHECK(put("/images/image").status == 0);
  CHECK(lab.hosts.files.size() == 1);
  CHECK(is_upload_of(lab.hosts.files.at("/images/image"), image));
}

TEST_CASE("a lab's private keys are for their owner only") {
  const ScratchFolder folder;
  emulator::write_lab_keys(folder.path(), {.https = 20001, .ssh = 20002});
  int private_keys = 0;
  for (const auto& file : std::filesystem::directory_iterator{folder.path()}) {
    if (read_file(file).find("PRIVATE KEY") == std::string::npos) continue;
    ++private_keys;
    CHECK(file.status().permissions() == std::filesystem::perms{0600});
  }
  CHECK(private_keys == 3);
}

TEST_CASE("servers do not start on a port that is taken, or without their keys") {
  SmallLab lab;
  const auto start = [&](emulator::Ports ports) {
    return emulator::start_servers(*lab.runtime, lab.hosts, lab.folder.path(), ports);
  };
  const emulator::Ports free = emulator::find_free_ports();
  CHECK_THROWS_WITH(start({free.https, lab.ports.ssh}), Catch::Contains(fmt::format("port {}", lab.ports.ssh)));

  const std::string name = GENERATE("ca.pem", "ca.key", "host_ed25519", "id_ed25519");
  write_file(lab.folder / name, "not a key");
  CHECK_THROWS_WITH(start(free), Catch::Contains(name));
  std::filesystem::remove(lab.folder / name);
  CHECK_THROWS_AS(start(free), InputError);
}

TEST_CASE("a lab can be served again at once on the same ports") {
  SmallLab lab;
  CHECK_FALSE(lab.finish(lab.http->send(lab.request(io::Method::post, "/drop"))));
  lab.runtime->shutdown();
  lab.servers.reset();

  const auto runtime = io::make_real_runtime({});
  CHECK_NOTHROW(lab.servers = emulator::start_servers(*runtime, lab.hosts, lab.folder.path(), lab.ports));
  runtime->shutdown();
}

}  // namespace
}  // namespace podwave::test
