// Puts a release together from its own file and those that it names.
#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include <fmt/core.h>

#include "plans/loader/release_sheet.hpp"
#include "plans/loader/rule_checks.hpp"

namespace podwave {
namespace loader {
namespace {

using Sheets = std::vector<const ReleaseSheet*>;

/// A file with all that it includes.
struct Gathered {
  /// Its own first, and each once.
  Sheets sheets;
  std::vector<Target> targets;
  /// False if a mistake may have cost it a target.
  bool is_whole = true;
};

/// Reads each file once, however many name it.
class ReleaseReader {
 public:
  ReleaseReader(const Profiles& profiles, NamedFiles named, Problems& problems)
      : profiles_(profiles), named_(named), problems_(problems) {}

  Release read_all(const std::filesystem::path& file) {
    const ReleaseSheet& own = open(file);
    const Gathered& whole = gather(own);
    Release release{.name = own.name,
                    .targets = whole.targets,
                    .all_or_nothing = std::ranges::any_of(whole.sheets, &ReleaseSheet::all_or_nothing)};
    std::set<const ReleaseSheet*> taken{&own};
    follow(whole);
    while (const ReleaseSheet* earlier = next_previous()) {
      if (!taken.insert(earlier).second) continue;
      const Gathered& old = gather(*earlier);
      release.previous.insert(release.previous.end(), old.targets.begin(), old.targets.end());
      follow(old);
    }
    release.rules = checked_rules();
    release.files.reserve(sheets_.size());
    for (const ReleaseSheet& sheet : sheets_) release.files.push_back(sheet.file);
    return release;
  }

 private:
  const ReleaseSheet& open(const std::filesystem::path& file) {
    std::error_code error;
    const auto real = std::filesystem::canonical(file, error);
    const ReleaseSheet*& sheet = by_path_[error ? file : real];
    if (sheet == nullptr) sheet = &sheets_.emplace_back(file, profiles_, named_, problems_);
    return *sheet;
  }

  /// Null if there is no such file, which is reported.
  const ReleaseSheet* open_named(const Value& item) {
    if (item.written().find("://") != std::string_view::npos) {
      item.error("only an image can come from a URL; give the path of a release file");
      return nullptr;
    }
    const auto file = item.file(NamedFiles::must_exist);
    return file ? &open(item.source().name_for(*file)) : nullptr;
  }

  const Gathered& gather(const ReleaseSheet& own) {
    const auto [entry, is_new] = gathered_.try_emplace(&own);
    Gathered& whole = entry->second;
    if (!is_new) return whole;
    Sheets chain;
    take_in(own, chain, whole);
    std::vector<ReleaseEntry> components;
    for (const ReleaseSheet* sheet : whole.sheets) {
      for (const ReleaseEntry& component : sheet->components) {
        for (Target& target : components.emplace_back(component).targets) {
          target.release = own.name;
          if (sheet != &own) target.included_from = sheet->name;
        }
      }
    }
    whole.targets = merge_components(components);
    return whole;
  }

  /// `chain` is the run of includes that leads to `sheet`.
  void take_in(const ReleaseSheet& sheet, Sheets& chain, Gathered& whole) {
    whole.sheets.push_back(&sheet);
    chain.push_back(&sheet);
    if (!sheet.is_whole) whole.is_whole = false;
    for (const Value& item : sheet.includes) {
      const ReleaseSheet* included = open_named(item);
      if (included == nullptr) {
        whole.is_whole = false;
      } else if (const auto start = std::ranges::find(chain, included); start != chain.end()) {
        std::string circle;
        for (const ReleaseSheet* link : std::span{start, chain.end()}) circle += fmt::format("{} -> ", link->shown);
        item.error(fmt::format("a release cannot include itself: {}{}; remove one of these", circle, included->shown));
      } else if (std::ranges::count(whole.sheets, included) == 0) {
        take_in(*included, chain, whole);
      }
    }
    chain.pop_back();
  }

  /// Takes the rules of its files, and notes the releases that they name.
  void follow(const Gathered& whole) {
    for (const ReleaseSheet* sheet : whole.sheets) {
      if (!followed_.insert(sheet).second) continue;
      for (const Value& item : sheet->previous) {
        if (const ReleaseSheet* earlier = open_named(item)) listed_.push_back(earlier);
      }
      for (const WrittenRule& rule : sheet->rules) take_rule(rule);
    }
  }

  void take_rule(WrittenRule written) {
    if (written.via) {
      const ReleaseSheet* stone = open_named(written.via);
      if (stone == nullptr) return;
      stones_.push_back(stone);
      const Gathered& offered = gather(*stone);
      if (!offered.is_whole) return;
      lay_stone(written, offered.targets);
    }
    rules_.push_back(std::move(written));
  }

  /// Breadth first. A stepping stone's release waits for all that are listed as `previous`.
  const ReleaseSheet* next_previous() {
    auto& waiting = listed_.empty() ? stones_ : listed_;
    if (waiting.empty()) return nullptr;
    const ReleaseSheet* next = waiting.front();
    waiting.pop_front();
    return next;
  }

  [[nodiscard]] std::shared_ptr<const Rules> checked_rules() const {
    if (rules_.empty()) return nullptr;
    check_order(rules_);
    auto rules = std::make_shared<Rules>();
    std::ranges::transform(rules_, std::back_inserter(rules->all), &WrittenRule::rule);
    return rules;
  }

  const Profiles& profiles_;
  NamedFiles named_;
  Problems& problems_;
  /// In the order of reading. A deque leaves them where they are.
  std::deque<ReleaseSheet> sheets_;
  std::map<std::filesystem::path, const ReleaseSheet*> by_path_;
  std::map<const ReleaseSheet*, Gathered> gathered_;
  std::set<const ReleaseSheet*> followed_;
  std::deque<const ReleaseSheet*> listed_;
  std::deque<const ReleaseSheet*> stones_;
  std::vector<WrittenRule> rules_;
};

}  // namespace
}  // namespace loader

Release load_release(const std::filesystem::path& file, const Profiles& profiles, NamedFiles named,
                     Problems& problems) {
  return loader::ReleaseReader{profiles, named, problems}.read_all(file);
}

}  // namespace podwave
