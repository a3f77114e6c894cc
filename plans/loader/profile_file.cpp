#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/profile_drops.hpp"
#include "plans/loader/profile_parts.hpp"

namespace podwave {
namespace loader {
namespace {

double read_speed(const Value& value) {
  const auto text = value.text();
  if (!text) return 0;
  const std::string_view written = *text;
  double speed = 0;
  const auto [end, error] = std::from_chars(written.begin(), written.end(), speed, std::chars_format::fixed);
  if (error == std::errc{} && std::isfinite(speed) && speed > 0 && trim({end, written.end()}) == "GB/s") return speed;
  value.error(fmt::format("`{}` takes a speed such as 50GB/s, not `{}`", value.key(), written));
  return 0;
}

GpuSpec read_gpus(const Value& value) {
  const Fields gpus = value.fields(words("count", "watts", "links", "link_speed", "least_bandwidth"));
  return {.count = gpus.required("count").whole(0, 1000).value_or(0),
          .watts = gpus["watts"].whole(0, 100'000).value_or(0),
          .links = gpus["links"].whole(0, 1000).value_or(0),
          .link_gigabytes_per_second = read_speed(gpus["link_speed"]),
          .least_bus_gigabytes_per_second = read_speed(gpus["least_bandwidth"])};
}

WrittenComponent read_component(const Value& entry, Role role) {
  if (!is_word(entry.key(), "_-")) entry.key_error("a component's name holds only letters, digits, `_` and `-`");
  const Fields fields = entry.fields(words("inventory", "source", "in_band", "disrupts", "may_go_under_jobs", "with"));
  return {{.name = qualified(name_of(role), entry.key()),
           .role = role,
           .inventory_id = fields["inventory"].text().value_or(entry.key()),
           .source = fields["source"].choice<Component::Source>().value_or(Component::Source::image),
           .in_band = fields["in_band"].flag().value_or(false),
           .disrupts = fields["disrupts"].choice<Disruption>().value_or(Disruption::pod),
           .may_go_under_jobs = fields["may_go_under_jobs"].flag().value_or(false),
           .settings = read_settings(fields["with"])},
          fields["with"]};
}

RoleSpec read_role(const Fields& fields, Role role, const Operations* operations) {
  RoleSpec spec{.role = role, .count = fields["count"].whole(1, 10'000).value_or(1), .gpus = read_gpus(fields["gpus"])};
  spec.settings = read_settings(fields["with"]);
  for (const Value& probe : fields["probes"].items()) {
    const auto name = probe.name();
    if (!name) continue;
    spec.probes.push_back(*name);
    if (operations != nullptr) find_operation(probe, OperationInfo::Kind::probe, *operations);
  }
  return spec;
}

std::vector<WrittenComponent> read_roles(const Value& value, const Operations* operations, Profile& profile) {
  if (value.is_empty(Node::Kind::map)) value.error("a profile needs at least one role");
  std::vector<WrittenComponent> components;
  const Fields roles = value.fields(enum_names(Role{}));
  for (const std::string_view word : enum_names(Role{})) {
    if (!roles[word]) continue;
    const Role role = *parse_enum<Role>(word);
    const Fields fields = roles[word].fields(words("count", "gpus", "probes", "components", "with"));
    profile.roles.push_back(read_role(fields, role, operations));
    for (const Value& entry : fields["components"].entries()) {
      components.push_back(read_component(entry, role));
      profile.components.push_back(components.back().component);
    }
  }
  return components;
}

/// Replaces `extends` by what it stands for. Fails if that cannot be had.
bool resolve_extends(Document& document, const Profiles& known) {
  Node& root = *document.tree();
  const Node* extends = root.find("extends");
  if (extends == nullptr) return true;
  const auto names = keys_of(known);
  const auto index = Value{*extends, document.source(), "profile"}.one_of(names);
  if (!index) return false;
  auto base = parse_yaml(known.find(names[*index])->second->source, document.source());
  if (!base) return false;

  const Position at = extends->at;
  const Node* name = root.find("name");
  const bool keeps_name = name != nullptr && name->text == names[*index];
  std::erase_if(root.children, [](const Node& child) { return child.key == "extends"; });
  std::erase_if(base->children,
                [&](const Node& child) { return child.key == "name" || (child.key == "aliases" && !keeps_name); });
  inherit(root, *base, at);
  drop_unwanted(root, *base);
  return true;
}

}  // namespace

std::string qualified(std::string_view group, std::string_view name) {
  return name.find('.') == std::string_view::npos ? fmt::format("{}.{}", group, name) : std::string{name};
}

Settings read_settings(const Value& with) {
  Settings settings;
  for (const Value& entry : with.entries()) {
    if (auto text = entry.text()) settings.emplace(entry.key(), std::move(*text));
  }
  return settings;
}

Profile read_profile(Document& document, const Profiles& known, const Operations* operations) {
  Profile profile;
  if (document.tree() == nullptr) return profile;
  const bool is_whole = resolve_extends(document, known);
  const Fields root = document.root().fields(
      words("format", "name", "aliases", "extends", "rehearsed_as", "description", "evidence", "roles", "steps"));
  profile.name = root.required("name").name().value_or("");
  for (const Value& alias : root["aliases"].items()) {
    if (auto name = alias.name()) profile.aliases.push_back(std::move(*name));
  }
  profile.rehearsed_as = root["rehearsed_as"].name().value_or("");
  profile.description = root["description"].prose().value_or("");
  profile.evidence = root["evidence"].prose().value_or("");
  // Without its base, most of what a profile says would look wrong.
  if (!is_whole || root["extends"]) return profile;

  const auto components = read_roles(root.required("roles"), operations, profile);
  const auto steps = read_steps(root["steps"], profile);
  profile.steps = order_steps(steps);
  if (operations != nullptr) check_operations(profile, root["roles"], steps, components, *operations);
  profile.source = to_json(*document.tree());
  return profile;
}

}  // namespace loader

Profile parse_profile(std::string_view text, const std::string& file_name, const Profiles& known,
                      const Operations* operations, Problems& problems) {
  loader::Document document{text, file_name, problems};
  return loader::read_profile(document, known, operations);
}

}  // namespace podwave
