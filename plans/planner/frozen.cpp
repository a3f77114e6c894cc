#include "plans/planner/frozen.hpp"

namespace podwave::frozen {
namespace {

json::object write_test(const VersionTest& test) {
  return {{"component", test.component}, {"entry", test.entry}, {"versions", write_texts(test.versions)}};
}

VersionTest read_test(const json::value& value) {
  return {text(value.at("component")), text(value.at("entry")), read_each(value.at("versions"), text)};
}

json::object write_kind(const Compatibility& rule) {
  return {{"when", write_each(rule.when, write_test)}, {"needs", write_each(rule.needs, write_test)}};
}

json::object write_kind(const Precedence& rule) {
  return {{"first", rule.first}, {"then", rule.then}};
}

json::object write_kind(const SteppingStone& rule) {
  return {{"stepping_stone", write_test(rule.from)}, {"via", write_each(rule.via, write_target)}};
}

json::object write_kind(const OneWay& rule) {
  return {{"one_way", write_test(rule.to)}, {"from", write_texts(rule.from)}};
}

decltype(Rule::kind) read_kind(const json::object& rule) {
  if (rule.contains("when"))
    return Compatibility{read_each(rule.at("when"), read_test), read_each(rule.at("needs"), read_test)};
  if (rule.contains("first")) return Precedence{text(rule.at("first")), text(rule.at("then"))};
  if (rule.contains("via"))
    return SteppingStone{read_test(rule.at("stepping_stone")), read_each(rule.at("via"), read_target)};
  return OneWay{read_test(rule.at("one_way")), read_each(rule.at("from"), text)};
}

}  // namespace

json::array write_texts(const std::vector<std::string>& texts) {
  return write_each(texts, [](const std::string& item) { return json::string{item}; });
}

bool is_set(const json::value& object, std::string_view key) {
  const json::value* flag = object.as_object().if_contains(key);
  return flag != nullptr && flag->as_bool();
}

std::string text(const json::value& value) {
  return std::string{value.as_string()};
}

void write_traits(json::object& object, std::string_view key, const Traits& traits) {
  if (traits.empty()) return;
  json::object& written = object[key].emplace_object();
  for (const auto& [name, value] : traits) written[name] = value;
}

Traits read_traits(const json::value& object, std::string_view key) {
  Traits traits;
  if (const json::value* written = object.as_object().if_contains(key)) {
    for (const auto& [name, value] : written->as_object()) traits.emplace(name, text(value));
  }
  return traits;
}

json::object write_target(const Target& target) {
  const auto write_expectation = [](const Expectation& expectation) {
    return json::object{{"entry", expectation.pattern},
                        {"versions", write_texts(expectation.versions)},
                        {"may_be_absent", expectation.may_be_absent}};
  };
  json::object written{{"release", target.release},
                       {"platform", target.platform},
                       {"component", target.component},
                       {"expect", write_each(target.expect, write_expectation)},
                       {"packages", write_texts(target.packages)},
                       {"downgrade", target.downgrade},
                       {"external", target.is_external},
                       {"included_from", target.included_from}};
  write_traits(written, "match", target.match);
  if (target.image) {
    written["image"] = target.image->file.string();
    written["sha256"] = target.image->sha256;
    written["origin"] = target.image->origin;
  }
  return written;
}

Target read_target(const json::value& value) {
  const auto read_expectation = [](const json::value& item) {
    return Expectation{text(item.at("entry")), read_each(item.at("versions"), text), is_set(item, "may_be_absent")};
  };
  Target target{.release = text(value.at("release")),
                .platform = text(value.at("platform")),
                .component = text(value.at("component")),
                .expect = read_each(value.at("expect"), read_expectation),
                .packages = read_each(value.at("packages"), text),
                .downgrade = value.at("downgrade").as_bool(),
                .is_external = is_set(value, "external"),
                .match = read_traits(value, "match"),
                .included_from = text(value.at("included_from"))};
  if (value.as_object().contains("image"))
    target.image = Image{text(value.at("image")), text(value.at("sha256")), text(value.at("origin"))};
  return target;
}

json::object write_rule(const Rule& rule) {
  json::object written = std::visit([](const auto& kind) { return write_kind(kind); }, rule.kind);
  written["platform"] = rule.platform;
  written["because"] = rule.because;
  written["place"] = rule.place;
  return written;
}

Rule read_rule(const json::value& value) {
  return {text(value.at("platform")), read_kind(value.as_object()), text(value.at("because")), text(value.at("place"))};
}

}  // namespace podwave::frozen
