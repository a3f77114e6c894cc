// Reads each rule by itself.
#include "plans/loader/rule_list.hpp"

#include <array>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/release_names.hpp"
#include "plans/loader/release_targets.hpp"

namespace podwave::loader {
namespace {

using RuleKind = decltype(Rule::kind);

constexpr auto rule_keys =
    words("when", "needs", "first", "then", "stepping_stone", "via", "one_way", "to", "from", "because");

/// COMPONENT or COMPONENT:ENTRY. The caller adds the versions.
VersionTest read_subject(std::string_view text, const Profile& profile, Wanted wanted, Source& source, Position at) {
  const std::size_t colon = text.find(':');
  const Component* component = find_component(trim(text.substr(0, colon)), profile, wanted, source, at);
  if (component == nullptr) return {};
  const std::string& own = component->inventory_id;
  const bool is_family = component->source == Component::Source::packages && own.ends_with('*');
  const std::string family = own.substr(0, own.size() - 1);
  if (colon == std::string_view::npos) {
    if (is_family) {
      source.error(at, fmt::format("each package of `{0}` has its own version; name one, as in \"{0}:{1}NAME\"",
                                   component->name, family));
    }
    return {component->name, own, {}};
  }
  const std::string entry{trim(text.substr(colon + 1))};
  if (entry.empty()) {
    source.error(at, fmt::format("name an inventory entry after the colon, as `scan` shows it, or write just `{}`",
                                 component->name));
  } else if (is_family && entry != "kernel" && !entry.starts_with(family)) {
    source.error(at, fmt::format("the entries of `{}` are `kernel` and `{}`; did you mean `{}{}`?", component->name,
                                 own, family, entry));
  }
  return {component->name, entry, {}};
}

std::vector<VersionTest> read_tests(const Value& map, const Profile& profile) {
  std::vector<VersionTest> tests;
  for (const Value& entry : map.some_entries()) {
    VersionTest test = read_subject(entry.key(), profile, Wanted::any, entry.source(), entry.node().key_at);
    test.versions = read_versions(entry);
    tests.push_back(std::move(test));
  }
  return tests;
}

VersionTest read_test(const Value& subject, const Value& versions, const Profile& profile) {
  const auto text = subject.text();
  VersionTest test =
      text ? read_subject(*text, profile, Wanted::installed, subject.source(), subject.node().at) : VersionTest{};
  test.versions = read_versions(versions);
  return test;
}

std::string read_component(const Value& value, const Profile& profile) {
  const auto text = value.text();
  if (!text) return "";
  if (text->find(':') != std::string::npos) {
    value.error("a component is installed whole, so an order names no entry; remove the colon and the rest");
  } else {
    find_component(*text, profile, Wanted::installed, value.source(), value.node().at);
  }
  return *text;
}

RuleKind read_compatibility(const Fields& fields, const Profile& profile) {
  return Compatibility{read_tests(fields.required("when"), profile), read_tests(fields.required("needs"), profile)};
}

RuleKind read_precedence(const Fields& fields, const Profile& profile) {
  Precedence order{read_component(fields.required("first"), profile), read_component(fields.required("then"), profile)};
  if (!order.first.empty() && order.first == order.then)
    fields["then"].error(fmt::format("`{}` cannot come after itself; name another component", order.then));
  return order;
}

RuleKind read_stepping_stone(const Fields& fields, const Profile& profile) {
  static_cast<void>(fields.required("via"));
  return SteppingStone{read_test(fields.required("stepping_stone"), fields.required("from"), profile), {}};
}

RuleKind read_one_way(const Fields& fields, const Profile& profile) {
  return OneWay{read_test(fields.required("one_way"), fields.required("to"), profile), read_versions(fields["from"])};
}

struct Form {
  /// Either one shows that this kind of rule is meant.
  std::array<std::string_view, 2> keys;
  bool has_from = false;
  RuleKind (*read)(const Fields&, const Profile&) = nullptr;
};
constexpr std::array forms{
    Form{{"when", "needs"}, false, read_compatibility}, Form{{"first", "then"}, false, read_precedence},
    Form{{"stepping_stone", "via"}, true, read_stepping_stone}, Form{{"one_way", "to"}, true, read_one_way}};

const Form* find_form(const Fields& fields) {
  const Form* found = nullptr;
  std::string_view shown_by;
  const auto refuse = [&](std::string_view key) {
    fields[key].refuse(
        fmt::format("`{}` and `{}` belong to different kinds of rule; give each rule its own item", shown_by, key));
  };
  for (const Form& form : forms) {
    const std::string_view key = fields[form.keys[0]] ? form.keys[0] : form.keys[1];
    if (!fields[key]) continue;
    if (found != nullptr) {
      refuse(key);
      return nullptr;
    }
    found = &form;
    shown_by = key;
  }
  if (found == nullptr) {
    fields.lacks(
        "a rule has `when` and `needs`; `first` and `then`; `stepping_stone`, `from` and `via`; or `one_way` "
        "and `to`");
  } else if (!found->has_from) {
    refuse("from");
  }
  return found;
}

}  // namespace

std::vector<WrittenRule> read_rules(const Value& map, const Profiles& profiles) {
  std::vector<WrittenRule> rules;
  for (const auto& [profile, list] : read_platforms(map, profiles)) {
    for (const Value& item : list.one_or_more()) {
      const std::size_t errors = item.source().errors();
      const Fields fields = item.fields(rule_keys);
      const Form* form = find_form(fields);
      if (form == nullptr) continue;
      Rule rule{.platform = profile->name,
                .kind = form->read(fields, *profile),
                .because = printable(fields["because"].prose().value_or("")),
                .place = place_of(item.source(), item.node().at)};
      if (item.source().errors() == errors) rules.push_back({std::move(rule), item, fields["via"]});
    }
  }
  return rules;
}

}  // namespace podwave::loader
