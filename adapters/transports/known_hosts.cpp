#include "adapters/transports/known_hosts.hpp"

#include <algorithm>
#include <cctype>
#include <chrono>
#include <iterator>
#include <map>

#include <sys/mman.h>
#include <unistd.h>

#include "adapters/io/seal.hpp"
#include "plans/base/error.hpp"
#include "plans/base/text.hpp"

namespace podwave::io {
namespace {

constexpr std::uint64_t short_file = 16384;
/// File times may be whole seconds, so a second change this soon after the first might not show.
constexpr std::chrono::seconds settling{2};

bool is_of_plain_names(unsigned char letter) {
  return std::isalnum(letter) != 0 || std::string_view{".-_:[],"}.find(static_cast<char>(letter)) != std::string::npos;
}

std::string host_in(std::string_view name) {
  return lower_case(name.starts_with('[') ? name.substr(1, name.find(']') - 1) : name);
}

/// A thread reads a file once, and again whenever the kernel says that it has changed.
const KnownHostsIndex* index_of(const std::filesystem::path& file) {
  thread_local std::map<std::filesystem::path, std::pair<Seal::Stamp, KnownHostsIndex>> indexes;
  const std::optional<Seal::Stamp> stamp = stamp_of(file);
  if (!stamp || stamp->size < short_file) return nullptr;
  const std::chrono::nanoseconds changed{stamp->changed};
  if (std::chrono::system_clock::now().time_since_epoch() < changed + settling) return nullptr;
  auto known = indexes.find(file);
  try {
    if (known == indexes.end() || known->second.first != stamp)
      known = indexes.insert_or_assign(file, std::pair{*stamp, KnownHostsIndex{read_file(file)}}).first;
  } catch (const InputError&) {
    return nullptr;
  }
  return &known->second.second;
}

}  // namespace

KnownHostsIndex::KnownHostsIndex(std::string_view content) {
  for (const std::string_view line : split(content, '\n')) {
    const std::string_view text = trim(line);
    if (text.empty() || text.starts_with('#')) continue;
    const std::string_view names = text.substr(0, text.find(' '));
    if (std::ranges::all_of(names, is_of_plain_names)) {
      for (const std::string_view name : split(names, ',')) by_host_[host_in(name)].push_back(lines_.size());
    } else {
      for_any_host_.push_back(lines_.size());
    }
    lines_.emplace_back(line);
  }
}

std::string KnownHostsIndex::lines_for(std::string_view host) const {
  std::vector<std::size_t> numbers;
  const auto own = by_host_.find(lower_case(host));
  if (own == by_host_.end()) {
    numbers = for_any_host_;
  } else {
    std::ranges::merge(own->second, for_any_host_, std::back_inserter(numbers));
  }
  std::string text;
  for (const std::size_t number : numbers) text.append(lines_[number]).push_back('\n');
  return text;
}

KnownHostsExcerpt::KnownHostsExcerpt(const std::filesystem::path& known_hosts, std::string_view host)
    : file_(known_hosts) {
  const KnownHostsIndex* index = index_of(known_hosts);
  if (index == nullptr) return;
  const std::string text = index->lines_for(host);
  const int descriptor = memory_.emplace(memfd_create("known_hosts", MFD_CLOEXEC)).get();
  const std::string path = "/proc/self/fd/" + std::to_string(descriptor);
  if (write(descriptor, text.data(), text.size()) == std::ssize(text) && access(path.c_str(), R_OK) == 0) file_ = path;
}

}  // namespace podwave::io
