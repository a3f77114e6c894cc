// Loads the profiles that are built into the program, and a site's own over them.
#include <algorithm>
#include <list>
#include <set>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/profile_parts.hpp"

namespace podwave {
namespace loader {
namespace {

struct BuiltIn {
  std::string_view file_name;
  std::string_view text;
};

constexpr BuiltIn built_ins[] = {
#include "built_in_profiles.inc"
};

std::string text_at(Document& document, std::string_view key) {
  const Node* node = document.tree() != nullptr ? document.tree()->find(key) : nullptr;
  return node != nullptr ? node->text : "";
}

class Catalogue {
 public:
  explicit Catalogue(const Operations* operations) : operations_(operations) {}

  /// Each is read after the one that it extends, and replaces any of its name from an earlier call.
  void add(std::list<Document>& pending) {
    std::map<std::string, std::string> files;
    while (!pending.empty()) {
      const auto next = std::ranges::find_if(pending, [&](Document& each) { return !must_wait(each, pending); });
      if (next == pending.end()) break;
      const std::string name = text_at(*next, "name");
      const auto [first, is_new] = files.emplace(name, next->source().file().string());
      if (is_new || name.empty()) {
        read(*next);
      } else {
        next->source().error(next->tree()->find("name")->at,
                             fmt::format("{} already defines `{}`; rename one of them", first->second, name));
      }
      pending.erase(next);
    }
    for (Document& stuck : pending) {
      stuck.source().error(stuck.tree()->find("extends")->at, "`extends` leads round in a circle; remove one link");
    }
  }

  Profiles take() { return std::move(profiles_); }

 private:
  static bool must_wait(Document& document, std::list<Document>& pending) {
    const std::string base = text_at(document, "extends");
    const auto is_base = [&](Document& other) { return equal_ignoring_case(text_at(other, "name"), base); };
    return !base.empty() && !is_base(document) && std::ranges::any_of(pending, is_base);
  }

  void read(Document& document) {
    const std::string base = text_at(document, "extends");
    Profile profile;
    if (faulty_.contains(base)) {
      // Reading it would only repeat the base's mistakes.
      profile = *profiles_.at(base);
      profile.name = text_at(document, "name");
    } else {
      profile = read_profile(document, profiles_, operations_);
    }
    if (profile.name.empty()) return;
    check_aliases(profile, document);
    if (faulty_.contains(base) || document.source().errors() > 0) faulty_.insert(profile.name);
    const std::string name = profile.name;
    profiles_[name] = std::make_shared<const Profile>(std::move(profile));
  }

  /// A name that is another's alias takes it over, since names come first.
  void check_aliases(const Profile& profile, Document& document) const {
    const Node* written = document.tree() != nullptr ? document.tree()->find("aliases") : nullptr;
    for (const std::string& alias : profile.aliases) {
      const Profile* other = find_profile(profiles_, alias);
      if (written != nullptr && other != nullptr && other->name != profile.name)
        document.source().error(written->at,
                                fmt::format("`{}` already names {}; choose another alias", alias, other->name));
    }
  }

  const Operations* operations_;
  Profiles profiles_;
  std::set<std::string> faulty_;
};

std::set<std::filesystem::path> yaml_files_in(const std::filesystem::path& folder, Problems& problems) {
  std::set<std::filesystem::path> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator{folder, error}) {
    const auto& file = entry.path();
    const bool hidden = file.filename().string().starts_with('.');
    if (!hidden && (file.extension() == ".yaml" || file.extension() == ".yml")) files.insert(file);
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    Source{folder, problems}.error({}, fmt::format("cannot list the site's profiles: {}", error.message()));
  }
  return files;
}

}  // namespace
}  // namespace loader

Profiles load_profiles(const std::filesystem::path& folder, const Operations* operations, Problems& problems) {
  loader::Catalogue catalogue{operations};
  std::list<loader::Document> built_in;
  for (const auto& [file_name, text] : loader::built_ins) {
    built_in.emplace_back(text, fmt::format("(built in) {}", file_name), problems);
  }
  catalogue.add(built_in);

  std::list<loader::Document> own;
  for (const auto& file : loader::yaml_files_in(folder, problems)) own.emplace_back(file, problems);
  catalogue.add(own);
  return catalogue.take();
}

}  // namespace podwave
