#include "plans/loader/release_sheet.hpp"

#include "plans/base/digest.hpp"
#include "plans/loader/release_names.hpp"
#include "plans/loader/release_targets.hpp"

namespace podwave::loader {
namespace {

std::vector<ReleaseEntry> read_components(const Value& map, const Profiles& profiles, NamedFiles named) {
  std::vector<ReleaseEntry> components;
  for (const auto& [profile, platform] : read_platforms(map, profiles)) {
    for (const Value& entry : platform.some_entries()) {
      Source& source = entry.source();
      const Component* component =
          find_component(entry.key(), *profile, Wanted::installed, source, entry.node().key_at);
      if (component == nullptr) continue;
      const std::size_t errors = source.errors();
      std::vector<Target> targets = read_targets(entry, *component, named);
      for (Target& target : targets) target.platform = profile->name;
      if (source.errors() == errors && !targets.empty()) components.push_back({entry, std::move(targets)});
    }
  }
  return components;
}

}  // namespace

ReleaseSheet::ReleaseSheet(const std::filesystem::path& path, const Profiles& profiles, NamedFiles named,
                           Problems& problems)
    : shown(path.string()) {
  Source source{path, problems};
  file.path = source.folder() / path.filename();
  const auto bytes = source.read();
  if (!bytes) return;
  // A signature is checked against this, so it must be of the very bytes that are parsed.
  file.sha256 = sha256(*bytes);
  Document& parsed = document.emplace(*bytes, shown, problems);
  parsed.expect(FileKind::release);

  const Fields root =
      parsed.root().fields(words("format", "name", "previous", "include", "platforms", "rules", "all_or_nothing"));
  const bool has_targets = root["platforms"] || root["include"];
  if (!has_targets && !root["rules"]) root.lacks("`platforms` is missing here; add it, or `include` or `rules`");
  name = (has_targets || !root["rules"] ? root.required("name") : root["name"]).name().value_or("");
  components = read_components(root["platforms"], profiles, named);
  includes = root["include"].one_or_more();
  is_whole = parsed.source().errors() == 0;
  all_or_nothing = root["all_or_nothing"].flag().value_or(false);
  previous = root["previous"].items();
  rules = read_rules(root["rules"], profiles);
}

}  // namespace podwave::loader
