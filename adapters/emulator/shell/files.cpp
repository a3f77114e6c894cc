#include "adapters/emulator/shell/files.hpp"

#include <algorithm>

#include "plans/base/digest.hpp"
#include "plans/base/enum_names.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator::shell {
namespace {

constexpr FileError missing = "No such file or directory";
constexpr FileError denied = "Permission denied";
constexpr FileError is_a_folder = "Is a directory";
constexpr FileError not_a_folder = "Not a directory";

constexpr auto system_folders = words("/", "/dev", "/etc", "/host", "/host/fw-images", "/opt", "/proc", "/run", "/usr",
                                      "/var", "/var/cache", "/var/lib", "/var/log");
constexpr auto common_folders = words("/home", "/run/lock", "/tmp", "/var/tmp");

constexpr std::size_t large_text = std::size_t{16} << 10;
constexpr std::size_t large_texts_kept = 8;

constexpr unsigned may_read = 4;
constexpr unsigned may_write = 2;
constexpr unsigned may_enter = 1;

bool allows(const File& file, bool root, unsigned right) {
  return root || ((file.is_roots ? file.mode : file.mode >> 6U) & right) != 0;
}

std::string folder_of(const std::string& path) {
  return path.substr(0, std::max<std::size_t>(path.rfind('/'), 1));
}

std::shared_ptr<File> new_folder(bool root, std::uint16_t mode) {
  return std::make_shared<File>(File{.is_folder = true, .is_roots = root, .mode = mode});
}

/// Whether it is absolute, and holds nothing that `absolute_path` would resolve.
bool is_normal(std::string_view path) {
  if (!path.starts_with('/') || path.ends_with('/')) return false;
  if (path.starts_with("/var/run") || path.starts_with("/var/lock")) return false;
  const auto is_odd = [](char left, char right) { return left == '/' && (right == '/' || right == '.'); };
  return std::ranges::adjacent_find(path, is_odd) == path.end();
}

}  // namespace

std::shared_ptr<std::string> TextPool::share(const std::shared_ptr<std::string>& text) {
  if (texts_.size() >= sweep_at_) {
    std::erase_if(texts_, [](const auto& entry) { return entry.second.use_count() == 1; });
    std::erase_if(digests_, [](const auto& entry) { return entry.first.expired(); });
    sweep_at_ = 2 * texts_.size() + 1024;
  }
  const bool is_large = text->size() >= large_text;
  if (is_large) {
    const auto found = std::ranges::find_if(recent_large_, [&](const auto& known) { return *known == *text; });
    if (found != recent_large_.end()) return *found;
  }
  auto found = texts_.find(*text);
  if (found == texts_.end()) {
    text->shrink_to_fit();
    found = texts_.emplace(*text, text).first;
  }
  if (is_large) {
    if (recent_large_.size() == large_texts_kept) recent_large_.erase(recent_large_.begin());
    recent_large_.push_back(found->second);
  }
  return found->second;
}

const std::string& TextPool::digest_of(const std::shared_ptr<std::string>& text) {
  std::string& digest = digests_[text];
  if (digest.empty()) digest = sha256(*text);
  return digest;
}

void File::append(std::string_view more) {
  if (!content || is_pooled) content = std::make_shared<std::string>(text());
  is_pooled = false;
  *content += more;
}

const std::shared_ptr<File>& Files::lookup(std::string_view path) const {
  if (const auto found = entries_.find(path); found != entries_.end()) return found->second;
  const auto among = [path](const auto& folders) { return std::ranges::find(folders, path) != folders.end(); };
  static const auto system_folder = new_folder(true, 0755);
  static const auto open_folder = new_folder(true, 0777);
  static const std::shared_ptr<File> nothing;
  if (among(system_folders)) return system_folder;
  return among(common_folders) || among(open_folders_) ? open_folder : nothing;
}

Opened Files::find(const std::string& path, bool root) const {
  const auto& file = lookup(path);
  // The folders above a file exist, and root may enter them all.
  if (file && root) return file;
  for (std::size_t end = path.find('/', 1); end != std::string::npos; end = path.find('/', end + 1)) {
    const auto& folder = lookup(std::string_view(path).substr(0, end));
    if (!folder) return missing;
    if (!folder->is_folder) return not_a_folder;
    if (!allows(*folder, root, may_enter)) return denied;
  }
  if (!file) return missing;
  if (!file->is_folder && !allows(*file, root, may_read)) return denied;
  return file;
}

std::optional<FileError> Files::check_folder_of(const std::string& path, bool root) const {
  const Opened folder = find(folder_of(path), root);
  if (!folder) return folder.error();
  if (!(*folder)->is_folder) return not_a_folder;
  if (!allows(**folder, root, may_write)) return denied;
  return {};
}

std::optional<FileError> Files::check_write(const std::string& path, bool root) const {
  const Opened file = find(path, root);
  if (!file) return file.error() == missing ? check_folder_of(path, root) : file.error();
  if ((*file)->is_folder) return is_a_folder;
  if (!allows(**file, root, may_write)) return denied;
  return {};
}

Opened Files::open_for_writing(const std::string& path, bool root, bool keep_content) {
  if (const auto error = check_write(path, root)) return *error;
  std::shared_ptr<File>& file = entries_[path];
  if (!file) file = std::make_shared<File>(File{.is_roots = root});
  if (!keep_content) {
    file->content.reset();
    file->bytes_left_out = 0;
  }
  written_.push_back(file);
  return file;
}

std::optional<FileError> Files::make_folder(const std::string& path, bool root, std::uint16_t mode) {
  if (find(path, root)) return "File exists";
  if (const auto error = check_folder_of(path, root)) return error;
  entries_[path] = new_folder(root, mode);
  return {};
}

std::optional<FileError> Files::check_unlink(const std::string& path, bool root) const {
  const Opened file = find(path, root);
  if (!file) return file.error();
  // The folders that anyone can write are sticky, and those that a host comes with stay.
  if (!entries_.contains(path) || ((*file)->is_roots && !root)) return denied;
  return check_folder_of(path, root);
}

std::optional<FileError> Files::move(const std::string& from, const std::string& to, bool root) {
  if (const auto error = check_unlink(from, root)) return error;
  if (const auto error = check_folder_of(to, root)) return error;
  if (to == from || to.starts_with(from + "/")) return "Invalid argument";
  if (const auto& there = lookup(to)) {
    if (there->is_folder) return is_a_folder;
    if (lookup(from)->is_folder) return not_a_folder;
  }
  const std::string inside = from + "/";
  for (auto entry = entries_.lower_bound(inside); entry != entries_.end() && entry->first.starts_with(inside);
       ++entry) {
    entries_[to + entry->first.substr(from.size())] = entry->second;
  }
  entries_[to] = entries_.at(from);
  return remove(from, true);
}

std::optional<FileError> Files::remove(const std::string& path, bool root) {
  if (const auto error = check_unlink(path, root)) return error;
  entries_.erase(path);
  erase_under(path);
  return {};
}

void Files::erase_under(const std::string& folder) {
  // '0' is the character after '/'.
  entries_.erase(entries_.lower_bound(folder + "/"), entries_.lower_bound(folder + "0"));
}

std::vector<std::string> Files::names_in(const std::string& folder) const {
  std::vector<std::string> names;
  const std::string inside = folder == "/" ? folder : folder + "/";
  for (auto entry = entries_.lower_bound(inside); entry != entries_.end() && entry->first.starts_with(inside);
       ++entry) {
    if (entry->first.find('/', inside.size()) == std::string::npos) names.push_back(entry->first.substr(inside.size()));
  }
  return names;
}

std::uint64_t Files::bytes_used() const {
  std::uint64_t bytes = 0;
  for (const auto& [path, file] : entries_) bytes += file->size();
  return bytes;
}

void Files::lose_volatile_files() {
  erase_under("/run");
  erase_under("/tmp");
}

void Files::pool_closed_files(TextPool& pool) {
  std::erase_if(written_, [&pool](const std::weak_ptr<File>& written) {
    // One owner is its folder, and any other has it open.
    if (written.use_count() > 1) return false;
    if (const auto file = written.lock(); file && file->content && !file->is_pooled) {
      file->content = pool.share(file->content);
      file->is_pooled = true;
    }
    return true;
  });
  if (written_.empty()) written_.shrink_to_fit();
}

std::string absolute_path(std::string_view path) {
  if (is_normal(path)) return std::string(path);
  std::string resolved = path.starts_with('/') ? "" : "/home";
  for (const std::string_view name : split(path, '/')) {
    if (name == "..") {
      resolved.resize(resolved.empty() ? 0 : resolved.rfind('/'));
    } else if (!name.empty() && name != ".") {
      resolved.append("/").append(name);
      if (resolved == "/var/run") resolved = "/run";
      if (resolved == "/var/lock") resolved = "/run/lock";
    }
  }
  return resolved.empty() ? "/" : resolved;
}

}  // namespace podwave::emulator::shell
