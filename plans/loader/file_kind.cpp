#include <algorithm>

#include "plans/base/text.hpp"
#include "plans/loader/document.hpp"

namespace podwave {
namespace {

std::optional<FileKind> kind_by_keys(const loader::Node& root) {
  const auto has_any = [&](loader::Words keys) {
    return std::ranges::any_of(keys, [&](std::string_view key) { return root.find(key) != nullptr; });
  };
  if (has_any(words("pods", "devices_from", "schedulers", "credentials"))) return FileKind::fleet;
  if (has_any(words("platforms", "previous", "include", "rules"))) return FileKind::release;
  if (has_any(words("roles", "steps", "extends"))) return FileKind::profile;
  if (has_any(words("waves", "limits", "gates", "staging", "pod", "drain", "windows", "freezes", "order", "unreachable",
                    "exclude", "rollback", "banned")))
    return FileKind::policy;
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
