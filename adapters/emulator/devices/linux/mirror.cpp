#include "adapters/emulator/devices/linux/mirror.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include <fmt/core.h>

#include "adapters/emulator/benchmark.hpp"
#include "adapters/emulator/devices/web/urls.hpp"
#include "adapters/emulator/to_number.hpp"
#include "plans/base/digest.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

namespace fs = std::filesystem;

/// Thousands of devices fetch the same file.
std::string digest_of(const std::string& path) {
  static std::map<std::pair<std::string, fs::file_time_type>, std::string> digests;
  std::string& digest = digests[{path, fs::last_write_time(path)}];
  if (digest.empty()) digest = sha256_of_file(path);
  return digest;
}

bool is_web_url(std::string_view url) {
  return (url.starts_with("http://") || url.starts_with("https://")) && url.find(' ') == std::string_view::npos;
}

Upload start_of(const Upload& file, std::uint64_t size) {
  return {size, file.head.substr(0, size)};
}

}  // namespace

std::optional<Upload> find_on_mirror(const World& world, std::string_view url) {
  const auto& files = world.spec().mirrored_files;
  const auto found = files.find(unescaped(last_segment(url)));
  if (!is_web_url(url) || found == files.end()) return std::nullopt;
  const std::string& path = found->second;
  std::error_code error;
  Upload file{.size = fs::file_size(path, error), .digest = [path] { return digest_of(path); }};
  if (error) return std::nullopt;
  file.head.resize(std::min<std::uint64_t>(file.size, Upload::head_size));
  std::ifstream{path, std::ios::binary}.read(file.head.data(), static_cast<std::streamsize>(file.head.size()));
  return file;
}

Duration time_to_download(std::uint64_t bytes) {
  return scaled(std::chrono::seconds{1}, static_cast<double>(bytes) / benchmark::switch_bytes_per_second);
}

shell::Job curl(shell::Call& call, World& world, const std::string& device) {
  for (const char* flag : {"-q --disable", "-s --silent", "-S --show-error", "-g --globoff", "-L --location"})
    call.take_flag(flag);
  const bool minds_status = call.take_flag("-f --fail");
  const auto output = call.take_value("-o --output");
  const auto offset = call.take_value("-C --continue-at");
  const auto patience = shell::to_duration(call.take_value("-m --max-time").value_or("1h"));
  const auto most_bytes = to_number<std::uint64_t>(call.take_value("--max-filesize").value_or("0"));
  if (const auto option = call.stray_option()) co_return call.reject(2, *option);
  if (!output || !patience || !most_bytes || offset.value_or("-") != "-" || call.arguments.size() != 1)
    co_return call.reject(2, join(call.arguments, " "));
  const std::string url = call.take();
  if (!is_web_url(url)) co_return call.fail(3, "curl: (3) URL using bad/illegal format or missing URL");

  shell::Machine& machine = *call.machine;
  const std::string path = shell::absolute_path(*output);
  std::optional<Upload> file = find_on_mirror(world, url);
  if (!file && minds_status) co_return call.fail(22, "curl: (22) The requested URL returned error: 404");
  if (!file) file = Upload{.size = 9, .head = "Not Found"};
  if (*most_bytes > 0 && file->size > *most_bytes) co_return call.fail(63, "curl: (63) Maximum file size exceeded");
  if (machine.files().check_write(path, call.is_root))
    co_return call.fail(23, "curl: (23) Failure writing output to destination");

  const shell::Opened earlier = machine.files().find(path, true);
  const std::uint64_t held = offset && earlier ? (*earlier)->size() : 0;
  if (held > file->size) co_return call.fail(22, "curl: (22) The requested URL returned error: 416");
  world.record(Effect::Kind::upload, device, "fetched from " + printable(url));
  const Duration takes = time_to_download(file->size - held);
  const Duration spent = std::min(takes, *patience);
  co_await machine.sleep(spent);
  if (spent == takes) {
    machine.store(path, *std::move(file));
    co_return 0;
  }
  const auto more =
      static_cast<std::uint64_t>(benchmark::switch_bytes_per_second / 1000) * static_cast<std::uint64_t>(spent.count());
  machine.store(path, start_of(*file, std::min(held + more, file->size)));
  co_return call.fail(28, fmt::format("curl: (28) Operation timed out after {} milliseconds", spent.count()));
}

}  // namespace podwave::emulator
