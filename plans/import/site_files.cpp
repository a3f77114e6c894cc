#include "plans/import/site_files.hpp"

#include <system_error>
#include <tuple>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plans/base/error.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"
#include "plans/loader/document.hpp"

namespace podwave::importing {
namespace {

namespace fs = std::filesystem;

/// Writes ASCII as the file does: in its encoding, and with its line ending.
class Spelling {
 public:
  explicit Spelling(std::string_view bytes)
      : before_(bytes.starts_with("\xfe\xff") ? 1 : 0), after_(bytes.starts_with("\xff\xfe") ? 1 : 0) {
    for (const char* ending : {"\r", "\n", "\r\n"}) {
      if (bytes.find(encoded(ending)) != std::string_view::npos) newline_ = ending;
    }
  }

  std::string operator()(std::string_view ascii) const {
    std::string bytes;
    for (const char& letter : ascii) bytes += encoded(letter == '\n' ? newline_ : std::string_view{&letter, 1});
    return bytes;
  }

 private:
  [[nodiscard]] std::string encoded(std::string_view ascii) const {
    std::string bytes;
    for (const char letter : ascii) bytes.append(before_, '\0').append(1, letter).append(after_, '\0');
    return bytes;
  }

  std::size_t before_;
  std::size_t after_;
  std::string_view newline_ = "\n";
};

std::string uncommented(std::string_view text) {
  std::string bare;
  for (const std::string_view line : split(trim(text), '\n')) bare.append(line.substr(2)).push_back('\n');
  return bare;
}

/// A file that the fleet file does not name is somebody else's, and may well be the export.
std::string free_table_name(const fs::path& folder) {
  std::string name = "devices.csv";
  for (int number = 2; fs::exists(fs::symlink_status(folder / name)); ++number)
    name = fmt::format("devices-{}.csv", number);
  return name;
}

std::optional<std::string> read_if_there(const fs::path& file) {
  return fs::exists(file) ? std::optional{read_file(file)} : std::nullopt;
}

/// Through a link, and with the owner and the rights of `model` if that exists.
void write_like(const fs::path& file, std::string_view bytes, const fs::path& model) {
  struct stat old {};
  const bool has_model = stat(model.c_str(), &old) == 0;
  const fs::path target = fs::weakly_canonical(fs::absolute(file));
  write_file(target, bytes, has_model && (old.st_mode & S_IROTH) == 0 ? Access::owner_only : Access::everyone);
  if (!has_model) return;
  // Only root may give a file away, and only members may give it to a group.
  if (chown(target.c_str(), old.st_uid, old.st_gid) != 0) {
    std::ignore = chown(target.c_str(), static_cast<uid_t>(-1), old.st_gid);
  }
  chmod(target.c_str(), old.st_mode & ALLPERMS);
}

}  // namespace

SiteFiles::SiteFiles(fs::path fleet_file)
    : fleet_file_(std::move(fleet_file)), fleet_(read_file(fleet_file_)), next_fleet_(fleet_) {
  Problems problems;
  loader::Document document{fleet_, fleet_file_.string(), problems};
  throw_if_errors(problems);
  const loader::Node& root = *document.tree();
  loader::Source& source = document.source();
  const Spelling spelt{fleet_};

  if (const auto sample = fleet_.find(spelt("\n" + std::string{sample_credentials}));
      root.find("credentials") == nullptr && sample != std::string::npos) {
    gains_credentials_ = true;
    next_fleet_.replace(sample + spelt("\n").size(), spelt(sample_credentials).size(),
                        spelt(uncommented(sample_credentials)));
  }
  if (const loader::Node* named = root.find("devices_from")) {
    const auto file = loader::Value{*named, source, named->key}.file(NamedFiles::unchecked);
    throw_if_errors(problems);
    table_file_ = source.name_for(file.value());
    table_ = read_if_there(table_file_);
    return;
  }
  gains_devices_from_ = true;
  const std::string name = free_table_name(source.folder());
  table_file_ = fleet_file_.parent_path() / name;
  const std::string indent(static_cast<std::size_t>(root.children.front().key_at.column - 1), ' ');
  next_fleet_ +=
      spelt(fmt::format("{}{}devices_from: {}\n", document.text().ends_with('\n') ? "" : "\n", indent, name));
  if (loader::Document{next_fleet_, fleet_file_.string(), problems}.tree() == nullptr || has_errors(problems)) {
    throw InputError{fmt::format("no line can be added at the end of {}; add `devices_from: {}` to it yourself",
                                 fleet_file_.string(), name)};
  }
}

std::optional<fs::path> SiteFiles::former_table_file() const {
  return table_ ? std::optional{fs::path{table_file_.string() + ".previous"}} : std::nullopt;
}

void SiteFiles::replace_table(std::string_view bytes) const {
  // Against another import. The folder is what stays when the files are replaced.
  const Descriptor folder{open(fs::absolute(fleet_file_).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
  if (!folder.is_open()) throw std::system_error{errno, std::generic_category(), "cannot open the site's folder"};
  // A network file system may have no such lock, and the comparison below is then all that there is.
  flock(folder.get(), LOCK_EX);
  if (read_file(fleet_file_) != fleet_ || read_if_there(table_file_) != table_) {
    throw InputError{fmt::format("{} or {} has changed meanwhile; nothing was imported, so run the import again",
                                 fleet_file_.string(), table_file_.string())};
  }
  if (table_) write_like(*former_table_file(), *table_, table_file_);
  write_like(table_file_, bytes, table_file_);
  if (next_fleet_ == fleet_) return;
  try {
    write_like(fleet_file_, next_fleet_, fleet_file_);
  } catch (const std::system_error&) {
    if (table_) {
      write_like(table_file_, *table_, table_file_);
    } else {
      fs::remove(table_file_);
    }
    throw;
  }
}

}  // namespace podwave::importing
