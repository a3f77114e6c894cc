#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/document.hpp"

namespace podwave {
namespace {

/// How many of the keys that only such a file has are there.
std::ptrdiff_t count_telling_keys(const loader::Node& root, FileKind kind) {
  const auto count = [&](loader::Words keys) {
    return std::ranges::count_if(keys, [&](std::string_view key) { return root.find(key) != nullptr; });
  };
  switch (kind) {
    case FileKind::fleet:
      return count(words("pods", "devices_from", "schedulers", "credentials"));
    case FileKind::release:
      return count(words("platforms", "previous", "include", "rules"));
    case FileKind::profile:
      return count(words("roles", "steps", "extends"));
    case FileKind::policy:
      break;
  }
  return count(words("waves", "limits", "gates", "staging", "pod", "drain", "windows", "freezes", "order",
                     "unreachable", "exclude", "rollback", "banned"));
}

std::optional<FileKind> kind_by_keys(const loader::Node& root, std::ptrdiff_t least = 1) {
  for (const FileKind kind : {FileKind::fleet, FileKind::release, FileKind::profile, FileKind::policy}) {
    if (count_telling_keys(root, kind) >= least) return kind;
  }
  return std::nullopt;
}

std::optional<FileKind> kind_by_name(const std::filesystem::path& file) {
  for (const auto& part : {file.filename(), file.parent_path().filename()}) {
    const std::string name = lower_case(part.string());
    const auto has = [&](std::string_view word) { return name.find(word) != std::string::npos; };
    if (has("polic")) return FileKind::policy;
    if (has("release")) return FileKind::release;
    if (has("profile") || has("platform")) return FileKind::profile;
    if (has("fleet")) return FileKind::fleet;
  }
  return std::nullopt;
}

}  // namespace

void loader::Document::expect(FileKind wanted) {
  if (!tree_ || count_telling_keys(*tree_, wanted) > 0) return;
  // One such key may be a slip, such as `pods` for a policy's `pod`.
  const auto kind = kind_by_keys(*tree_, 2);
  if (!kind) return;
  source_.error(tree_->at, fmt::format("this is a {} file; name a {} file instead", name_of(*kind), name_of(wanted)));
  tree_.reset();
}

FileKind kind_of_file(const std::filesystem::path& file) {
  Problems left_to_the_loader;
  loader::Document document{file, left_to_the_loader};
  if (const loader::Node* root = document.tree()) {
    if (const auto kind = kind_by_keys(*root)) return *kind;
  }
  if (const auto kind = kind_by_name(file)) return *kind;
  // Only a policy can do without a name.
  const bool nameless = document.tree() != nullptr && document.tree()->find("name") == nullptr;
  return nameless ? FileKind::policy : FileKind::release;
}

}  // namespace podwave
