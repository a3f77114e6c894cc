#include "plans/loader/release_targets.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/release_image.hpp"
#include "plans/target_differences.hpp"

namespace podwave::loader {
namespace {

std::vector<Expectation> read_expectations(const Fields& fields, const Component& component) {
  fields.require_either("version", "expect");
  if (fields["version"]) return {{component.inventory_id, read_versions(fields["version"])}};
  std::vector<Expectation> expect;
  for (const Value& entry : fields["expect"].some_entries()) {
    if (trim(entry.key()).empty()) entry.key_error("name an inventory entry here, such as \"HGX_FW_GPU_*\"");
    expect.push_back({entry.key(), read_versions(entry)});
  }
  return expect;
}

bool is_pinned_package(std::string_view text) {
  const auto parts = split(text, '=');
  // apt takes a last `-` as "remove this", and a last `+` as "install this".
  return parts.size() == 2 && is_word(parts[0], ".+:_-") && is_word(parts[1], ".+:~_-") && !text.ends_with('-') &&
         !text.ends_with('+');
}

std::vector<std::string> read_packages(const Fields& fields) {
  if (!fields["packages"]) fields.lacks("`packages` is missing here; list them as name=version");
  std::vector<std::string> packages;
  std::set<std::string> names;
  for (const Value& item : fields["packages"].one_or_more()) {
    const auto text = item.text();
    if (!text) continue;
    const std::string name = text->substr(0, text->find('='));
    if (!is_pinned_package(*text)) {
      item.error(fmt::format(
          "`{}` is not a package with its version; write name=version, such as nvidia-imex=580.126.20-1", *text));
    } else if (!names.insert(name).second) {
      item.error(fmt::format("the package `{}` is listed twice; keep one version", name));
    }
    packages.push_back(*text);
  }
  return packages;
}

/// A family of packages is judged by each package's own version, and by whatever else the release expects.
std::vector<Expectation> expect_packages(const Fields& fields, const Component& component,
                                         const std::vector<std::string>& packages) {
  fields["version"].refuse(
      fmt::format("`{}` is judged by its packages' own versions; remove `version`", component.name));
  auto expect =
      fields["expect"] && !fields["version"] ? read_expectations(fields, component) : std::vector<Expectation>{};
  const std::string family = component.inventory_id.substr(0, component.inventory_id.size() - 1);
  for (const std::string& package : packages) {
    const std::size_t equals = package.find('=');
    expect.push_back({family + package.substr(0, equals), {package.substr(equals + 1)}, true});
  }
  return expect;
}

Target read_target(const Fields& fields, const Component& component, NamedFiles named) {
  Target target{.component = component.name, .downgrade = fields["downgrade"].flag().value_or(false)};
  const bool from_image = component.source != Component::Source::packages;
  const Value misfit = from_image ? fields["packages"] : fields["image"];
  const std::string advice = fmt::format("`{}` is installed from {}", component.name,
                                         from_image ? "an `image` with its `sha256`" : "`packages`");
  if (misfit) {
    misfit.key_error(fmt::format("{}, not from `{}`", advice, misfit.key()));
  } else if (from_image) {
    fields["method"].refuse(advice + "; remove `method`");
    if (component.source == Component::Source::image || fields["image"] || fields["sha256"])
      target.image = read_image(fields, named);
  } else {
    fields["sha256"].refuse(advice + "; remove `sha256`");
    target.is_external = fields["method"].one_of(words("packages", "external")) == 1;
    if (target.is_external) {
      fields["packages"].refuse("with `method: external` the site's hook installs it; remove `packages`");
    } else {
      target.packages = read_packages(fields);
    }
  }
  const bool is_family = !from_image && !target.is_external && component.inventory_id.ends_with('*');
  if (target.is_external && component.inventory_id.ends_with('*'))
    fields["version"].refuse(fmt::format("`{}` has several entries; name them under `expect`", component.name));
  target.expect =
      is_family ? expect_packages(fields, component, target.packages) : read_expectations(fields, component);
  return target;
}

/// Narrows a variant's expectation from all of the component's cards to those of its PSID.
void expect_cards(const Fields& fields, const Value& psid, const Component& component, Target& target) {
  if (!component.inventory_id.ends_with("/*") || component.source != Component::Source::image) {
    psid.key_error(fmt::format("`{}` is not a card's firmware, so it has no PSID; match by manufacturer, model or os",
                               component.name));
  } else if (!is_word(psid.written(), "_-")) {
    psid.error("a PSID holds only letters, digits, `_` and `-`, such as MT_0000001167");
  } else if (fields["expect"]) {
    fields["expect"].key_error("a variant for a PSID takes a `version`, which all such cards must run");
  } else if (!target.expect.empty()) {
    std::string& pattern = target.expect.front().pattern;
    pattern.insert(pattern.size() - 1, fmt::format("{}/", psid.written()));
  }
}

std::vector<Target> read_variants(const Value& list, const Component& component, NamedFiles named) {
  constexpr auto keys = words("manufacturer", "model", "os", "psid");
  std::vector<Target> variants;
  for (const Value& item : list.one_or_more()) {
    const Fields fields =
        item.fields(words("match", "version", "expect", "image", "sha256", "packages", "method", "downgrade"));
    Target variant = read_target(fields, component, named);
    const Value written = fields.required("match");
    if (written.is_empty(Node::Kind::map)) written.error("`match` needs one of manufacturer, model, os and psid");
    const Fields match = written.fields(keys);
    for (const std::string_view key : keys) {
      if (auto wanted = match[key].text()) variant.match.emplace(key, std::move(*wanted));
    }
    if (variant.match.empty()) continue;
    if (variant.match.contains(psid_key)) expect_cards(fields, match[psid_key], component, variant);
    if (std::ranges::any_of(variants, [&](const Target& earlier) { return is_same_variant(earlier, variant); })) {
      written.error("an earlier variant has the same `match`; keep one of them");
    } else if (!variants.empty() && variants.front().match.contains(psid_key) != variant.match.contains(psid_key)) {
      written.error("either every variant of a component has a `psid`, or none");
    }
    variants.push_back(std::move(variant));
  }
  return variants;
}

}  // namespace

std::vector<std::string> read_versions(const Value& value) {
  std::vector<std::string> versions;
  for (const Value& item : value.one_or_more()) {
    if (auto version = item.text()) versions.push_back(std::move(*version));
  }
  return versions;
}

std::vector<Target> read_targets(const Value& entry, const Component& component, NamedFiles named) {
  constexpr auto keys = words("variants", "version", "expect", "image", "sha256", "packages", "method", "downgrade");
  const Fields fields = entry.fields(keys);
  if (!fields["variants"]) return {read_target(fields, component, named)};
  for (const std::string_view key : std::span{keys}.subspan(1))
    fields[key].refuse(fmt::format("with `variants`, `{}` belongs in each of them", key));
  return read_variants(fields["variants"], component, named);
}

}  // namespace podwave::loader
