#include "cli/app/site_cache.hpp"

#include <fmt/core.h>

#include "adapters/transports/download.hpp"
#include "cli/app/site.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

Secret read_token(const std::filesystem::path& file) {
  Secret token{std::string{trim(read_file(file, std::size_t{64} << 10))}};
  if (token.empty()) throw InputError{fmt::format("{} holds no token", file.string())};
  return token;
}

std::string cause_of(const Result<int, io::Fault>& status) {
  if (status) {
    const bool wants_login = *status == 401 || *status == 403;
    return fmt::format("the server answers {}{}", *status,
                       wants_login ? "; see that the fleet file's `images.token_files` has a good token for it" : "");
  }
  const bool is_untrusted = status.error().kind == io::Fault::Kind::untrusted;
  return status.error().message + (is_untrusted ? "; name its authority in the fleet file's `images.ca_file`" : "");
}

void fetch(const ImageStore& store, const std::string& url, const TakePiece& take) {
  io::Download order{.url = url, .ca_file = store.ca_file, .proxy = store.proxy};
  for (const auto& entry : store.token_files) order.tokens[entry.first] = [&entry] { return read_token(entry.second); };
  if (const auto status = io::download(order, take); !status || *status != 200)
    throw InputError{fmt::format("cannot fetch {}: {}", shown_origin(url), cause_of(status))};
}

}  // namespace

std::filesystem::path cache_folder_of(const Fleet& fleet) {
  const std::filesystem::path& named = fleet.images.cache;
  if (named.empty()) return default_image_cache;
  const std::filesystem::path inside = named.lexically_relative(std::filesystem::current_path());
  return inside.empty() || *inside.begin() == ".." ? named : inside;
}

ImageCache cache_of(const Fleet& fleet, const Console& console) {
  return {cache_folder_of(fleet), [&fleet, &console](const std::string& url, const TakePiece& take) {
            console.say(fmt::format("Fetching {}...", shown_origin(url)));
            fetch(fleet.images, url, take);
          }};
}

void Securing::add(const ImageCache& cache, const Image& image, const std::filesystem::path& other_copy,
                   const Console& console) {
  try {
    const ImageCache::Outcome outcome = cache.secure(image, other_copy);
    ++(outcome == ImageCache::Outcome::was_there ? were_there : copied);
    if (outcome == ImageCache::Outcome::repaired) {
      console.say(fmt::format("The cached copy of {} was damaged, and is restored.", image.file.filename().string()),
                  Tone::warning);
    }
  } catch (const InputError& failure) {
    failures.push_back({fmt::format("  {}", failure.what())});
  }
}

}  // namespace podwave::cli
