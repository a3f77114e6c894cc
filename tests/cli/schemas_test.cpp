#include <fstream>
#include <map>
#include <regex>
#include <set>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/document.hpp"
#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {
namespace schemas {

using Json = boost::json::value;
using Path = std::filesystem::path;
using Names = std::set<std::string>;

constexpr std::array all_kinds{FileKind::fleet, FileKind::policy, FileKind::release, FileKind::profile};
/// Too unlike any real word for the loader to guess at, so it lists those that it knows.
constexpr std::string_view stranger = "zzzzzzzz";

std::string schema_file(FileKind kind) {
  constexpr auto names = words("fleet", "policy", "release", "profile");
  return fmt::format("plans/schemas/{}.schema.json", names.at(static_cast<std::size_t>(kind)));
}

/// With every value in quotes, or else with none, so that YAML 1.2 makes numbers and flags of what looks like them.
Json json_of(const loader::Node& node, bool quoted) {
  using Kind = loader::Node::Kind;
  if (node.kind == Kind::empty) return nullptr;
  if (node.kind == Kind::list) {
    boost::json::array list;
    for (const loader::Node& child : node.children) list.push_back(json_of(child, quoted));
    return list;
  }
  if (node.kind == Kind::map) {
    boost::json::object map;
    for (const loader::Node& child : node.children) map.emplace(child.key, json_of(child, quoted));
    return map;
  }
  static const std::regex number{R"([-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?)"};
  static const std::regex flag{"true|True|TRUE|false|False|FALSE"};
  if (!quoted && std::regex_match(node.text, number)) return std::strtod(node.text.c_str(), nullptr);
  if (!quoted && std::regex_match(node.text, flag)) return lower_case(node.text) == "true";
  return boost::json::string{node.text};
}

Json read_yaml(const std::string& text, bool quoted) {
  Problems problems;
  loader::Document document{text, "file.yaml", problems};
  INFO(text);
  REQUIRE(document.tree() != nullptr);
  return json_of(*document.tree(), quoted);
}

/// What the schema has against each of `files`, which is nothing for a valid one. Fails unless the schema is draft-07.
Words objections(FileKind kind, const std::vector<Json>& files) {
  const ScratchFolder folder;
  Words command{"/usr/bin/jsonschema", "--validator", "Draft7Validator", "--error-format",
                "{file_name} {error.json_path}: {error.message}\n"};
  for (std::size_t index = 0; index < files.size(); ++index) {
    std::ofstream{folder / std::to_string(index)} << files[index];
    command.insert(command.end(), {"--instance", folder / std::to_string(index)});
  }
  command.push_back(schema_file(kind));
  const Finished finished = Process{command}.wait();
  Words found(files.size());
  const std::string start = (folder / "").string();
  for (const std::string_view line : split(finished.err, '\n')) {
    if (line.starts_with(start)) found.at(std::stoul(std::string{line.substr(start.size())})) += line;
  }
  INFO("/usr/bin/jsonschema, from python3-jsonschema, said: " << finished.err);
  REQUIRE(finished.status == (join(found, "").empty() ? 0 : 1));
  return found;
}

void check_all_pass(FileKind kind, const Words& texts) {
  std::vector<Json> files;
  for (const std::string& text : texts) files.insert(files.end(), {read_yaml(text, true), read_yaml(text, false)});
  const Words found = objections(kind, files);
  for (std::size_t index = 0; index < found.size(); ++index) {
    INFO(printable(texts[index / 2], 300));
    CHECK_THAT(found[index], Catch::Equals(""));
  }
}

/// The loader's errors, a line each.
std::string errors_in(FileKind kind, const std::string& text) {
  Problems problems;
  static const Profiles built_in = load_profiles("/no-such-folder", nullptr, problems);
  const ScratchFolder folder;
  const Path file = folder / "file.yaml";
  std::ofstream{file} << text;  // Hundreds are written, so not by `write_file`, which waits for the disk.
  if (kind == FileKind::fleet) load_fleet(file, built_in, NamedFiles::unchecked, problems);
  if (kind == FileKind::policy) load_policy(file, problems);
  if (kind == FileKind::release) load_release(file, built_in, NamedFiles::unchecked, problems);
  if (kind == FileKind::profile) parse_profile(text, file, built_in, nullptr, problems);
  std::string errors;
  for (const Problem& problem : problems) {
    if (problem.severity == Problem::Severity::error) errors += problem.message + "\n";
  }
  return errors;
}

/// Enough of a file for the loader to read every key: a name for each map of names, and keys that others go with.
Json skeleton(FileKind kind) {
  constexpr auto texts = words("schedulers: {main: {type: none}}", "gates: {site: [{query: up}]}",
                               "platforms: {gb300-nvl72: {compute.driver: {}}}\nrules: {gb300-nvl72: []}",
                               "name: own\nroles: {compute: {}}");
  return read_yaml(fmt::format("format: 1\n{}\n", texts.at(static_cast<std::size_t>(kind))), true);
}

/// Goes to every place that a schema describes, and has the loader say which keys and words it knows there.
class Comparison {
 public:
  explicit Comparison(FileKind kind)
      : kind_(kind), schema_(boost::json::parse(read_file(schema_file(kind)))), skeleton_(skeleton(kind)) {}

  void run() {
    visit(schema_, {});
    // The loader passes over some keys in some places, as over `quorum` in a device's step, but not in all.
    for (const auto& [part, place] : listed_) {
      INFO("the loader has no list of keys or words for " << place);
      CHECK(confirmed_.contains(part));
    }
  }

 private:
  /// In a place, the first item of a list.
  static constexpr std::string_view item = "[]";

  struct Known {
    Names names;
    /// A long list is cut short.
    std::size_t more = 0;
  };

  /// The value of `keyword` in `part`, or in what that is made of.
  [[nodiscard]] const Json* find(const Json& part, std::string_view keyword) const {
    if (!part.is_object()) return nullptr;
    if (const Json* link = part.as_object().if_contains("$ref"))
      return find(schema_.at_pointer(link->as_string().subview(1)), keyword);
    if (const Json* own = part.as_object().if_contains(keyword)) return own;
    for (const auto* joint : {"anyOf", "allOf"}) {
      if (!part.as_object().contains(joint)) continue;
      for (const Json& inner : part.at(joint).as_array()) {
        if (const Json* found = find(inner, keyword)) return found;
      }
    }
    return nullptr;
  }

  static Json& reach(Json& file, const Words& place) {
    Json* at = &file;
    for (const std::string& step : place) {
      if (step != item) {
        at = &(at->is_object() ? at->as_object() : at->emplace_object())[step];
        continue;
      }
      boost::json::array& list = at->is_array() ? at->as_array() : at->emplace_array();
      list.resize(1);
      at = &list.front();
    }
    return *at;
  }

  [[nodiscard]] std::string errors_with(const Words& place, std::string_view value) const {
    Json file = skeleton_;
    reach(file, place) = value;
    return errors_in(kind_, boost::json::serialize(file));
  }

  static Words below(Words place, std::string_view step) {
    place.emplace_back(step);
    return place;
  }

  /// From "unknown WHAT `stranger`; expected `a`, `b` or 2 more".
  static Known known_by(const std::string& errors, const std::string& what) {
    std::smatch match;
    const std::regex complaint{fmt::format("unknown {} `{}`; expected (.*`)(?: or ([0-9]+) more)?\n", what, stranger)};
    if (!std::regex_search(errors, match, complaint)) return {};
    Known known{.more = match[2].matched ? std::stoul(match[2]) : 0};
    const std::string list = match[1];
    const auto pieces = split(list, '`');
    for (std::size_t index = 1; index < pieces.size(); index += 2) known.names.emplace(pieces[index]);
    return known;
  }

  void compare(const Json* part, const Words& place, const Names& ours, const Names& loaders) {
    if (!ours.empty()) listed_.emplace(part, join(place, "/"));
    if (loaders.empty()) return;
    confirmed_.insert(part);
    CHECK(ours == loaders);
  }

  void compare_keys(const Json& part, const Words& place) {
    const Json* properties = find(part, "properties");
    Known known = known_by(errors_with(below(place, stranger), "1"), "key");
    Names keys;
    if (properties != nullptr) {
      const Json* others = find(part, "additionalProperties");
      CHECK((others != nullptr && *others == false));
      for (const auto& [key, inner] : properties->as_object()) {
        INFO(key);
        CHECK(inner.as_object().contains("description"));
        keys.emplace(key);
        if (known.more == 0 || known.names.contains(key)) continue;
        if (errors_with(below(place, key), "1").find("unknown key") != std::string::npos) continue;
        known.names.emplace(key);
        --known.more;
      }
    }
    CHECK(known.more == 0);
    compare(properties, place, keys, known.names);
  }

  void compare_words(const Json& part, const Words& place) {
    // The site itself adds to these words, and `format` has a message of its own.
    if (place.empty() || Names{"platform", "scheduler", "extends", "format"}.contains(place.back())) return;
    const Json* choices = find(part, "enum");
    Names ours;
    if (choices != nullptr) {
      const Json* any_case = find(part, "pattern");
      REQUIRE(any_case != nullptr);
      const std::regex pattern{any_case->as_string().c_str()};
      for (const Json& choice : choices->as_array()) {
        std::string word = choice.is_string() ? choice.as_string().c_str() : boost::json::serialize(choice);
        ours.insert(word);
        for (char& letter : word) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
        CHECK(std::regex_match(word, pattern));
      }
    }
    compare(choices, place, ours, known_by(errors_with(place, stranger), "[a-z_]+").names);
  }

  void visit(const Json& part, const Words& place) {
    {
      INFO(schema_file(kind_) << " at /" << join(place, "/"));
      compare_keys(part, place);
      compare_words(part, place);
    }
    if (const Json* properties = find(part, "properties")) {
      for (const auto& [key, inner] : properties->as_object()) visit(inner, below(place, key));
    }
    if (const Json* items = find(part, "items")) visit(*items, below(place, item));
    if (const Json* named = find(part, "additionalProperties"); named != nullptr && named->is_object()) {
      Json file = skeleton_;
      const auto* names = reach(file, place).if_object();
      visit(*named, below(place, names != nullptr && !names->empty() ? names->begin()->key() : "any"));
    }
  }

  FileKind kind_;
  Json schema_;
  Json skeleton_;
  /// The schema's lists of keys and of words, each with a place where it is used.
  std::map<const Json*, std::string> listed_;
  std::set<const Json*> confirmed_;
};

TEST_CASE("each schema is valid draft-07, needs no other file, and leaves x- keys to anchors") {
  const auto smallest =
      words("schedulers: {main: {type: none}}\npods: []", "", "name: a\ninclude: b.yaml", "name: a\nextends: redfish");
  for (const FileKind kind : all_kinds) {
    INFO(schema_file(kind));
    const std::string text = read_file(schema_file(kind));
    CHECK(boost::json::parse(text).at("$schema") == "http://json-schema.org/draft-07/schema#");
    CHECK_FALSE(std::regex_search(text, std::regex{R"("\$id"|"\$ref": "[^#])"}));
    Json file = read_yaml(fmt::format("format: 1\n{}\n", smallest.at(static_cast<std::size_t>(kind))), false);
    file.as_object()["x-shared"] = boost::json::object{{"anything", nullptr}};
    CHECK(objections(kind, {file}) == Words{""});
  }
}

TEST_CASE("the built-in profiles, the examples and what init and lab init write pass their schemas") {
  const Operator site;
  site.ask({"init"});
  const LabOperator lab{"gb300-nvl72=2,helios=1,hgx-h100=1,mi355x-ubb=1"};
  std::map<FileKind, Words> texts;
  for (const Path& folder : {Path{"plans/profiles"}, Path{"examples"}, site / "", lab / ""}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator{folder}) {
      const Path& file = entry.path();
      if (file.extension() != ".yaml" && file.stem().extension() != ".yaml") continue;
      // These rules are Prometheus's.
      if (file.parent_path().filename() == "monitoring") continue;
      texts[kind_of_file(file)].push_back(read_file(file));
    }
  }
  for (const FileKind kind : all_kinds) {
    CHECK(texts[kind].size() >= 2);
    check_all_pass(kind, texts[kind]);
  }
}

TEST_CASE("a schema passes the unusual spellings that podwave accepts") {
  const std::map<FileKind, std::string> texts{{FileKind::fleet, R"(format: 1
name: 2026
credentials:
  bmc: {user: 'CORP\root', password_command: [pass, 1, true]}
  os: {user: _ops, key_file: 1.10, sudo: tRUE}
trust: {tls: Pin-On-First-Use, release_keys: one.pub}
images: {token_files: {"https://store.example/": token}, proxy: "socks5h://[fd00::9]:1080/"}
ports: {ssh: 022}
via: {ssh_jump: "ops@corp@bastion.example:2200"}
mirrors: {hall: {1: "http://mirror.example/images/"}}
database: postgres:///podwave
schedulers:
  1: {type: SLURM, login: "fd00::1"}
  k: {type: Kubernetes, kubeconfig: k, context: 7, gpu_resource: amd.com/gpu}
  c: {type: command, command: [true]}
hooks: {external_install: {command: [true], timeout: 1h 30.5m}}
notify: [{webhook_file: url, ca_file: ca.pem}]
prometheus: {url: "https://metrics.example/p", user: 1, password_file: p, node_label: _n, queries: {headroom: 2.4e6}}
clock: {speed: 1}
pods:
  - name: 010
    platform: Redfish
    scheduler: 1
    state: Repair
    pin: 2026.10
    via: {}
    labels: {hall: 1, étage: [true, 2.5]}
    devices: [{role: Compute, name: 7, rack: 1, node: 7, serial: 1660123000001, bmc: "[fd00::2]:8443"}]
)"},
                                              {FileKind::policy, R"(format: 1
waves:
  - {name: 1, pods: 1, per: Platform, bake: 0s, bake_gpu_hours: 1e3, approval: none}
  - {name: 2, select: {pod: 7, label: [a=b=c], platform: redfish}}
  - {name: 3, up_to: 0.01 %, bake: .5d}
  - {name: 4, up_to: 100.00%}
limits:
  out_of_service: {share: 25% of GPUs, max: 40}
  per_label: {power: 2, cooling: 05.5% of gpus}
  failed_pods: 0
  upload: 2.5e1 Gbit/s
  ramp: 500W/min
  stress_power_per_label: {power: .8MW}
pod: {update_under_jobs: []}
banned: [{component: compute.driver, versions: 580}, {component: compute.bmc, versions: [1.10, "2.*"]}]
windows: [{days: Fri - MON, from: "00:00", to: "24:00"}]
freezes: [{name: 2027, from: 2026-12-20 18:00, to: 2027-01-03}]
gates:
  stress: {depth: 40.0%}
  performance: OFF
  interruptions: {holdback: 50%, rule_out: 1.5 x, require: Clear, from: 2}
  site: [{name: a, query: 1, min: -1.5e-3}, {name: b, command: [true], timeout: 0.5s}]
)"},
                                              {FileKind::release, R"(format: 1
name: 2026.10
previous: []
all_or_nothing: True
platforms:
  gb300-nvl72:
    compute.driver: {version: [580, 1.10], method: External}
    compute.packages: {packages: "libc6:arm64=1:2.39~rc+1-0"}
    compute.nic:
      variants:
        - match: {psid: 1167, model: 300}
          version: 40.47
          image: https://store.example/cx8.bin?v=1
          sha256: 2222222222222222222222222222222222222222222222222222222222222222
rules:
  gb300-nvl72:
    - {when: {compute.driver: 580}, needs: {compute.bmc: [1.10]}, because: 1}
    - {first: compute.bmc, then: compute.hmc}
    - {one_way: compute.hmc, to: 2, from: 1}
)"},
                                              {FileKind::profile, R"(format: 1
name: 300
aliases: 301
extends: GB300-NVL72
roles:
  power: None
  compute: {gpus: {link_speed: 50 GB/s}, with: {port: 443, quick: true}, components: {nic: none}}
steps:
  switch: none
  compute:
    stage: NONE
    boot: {takes: [8m], retries: 0, unless: [], at_once: {per: Rack, max: {share: 50%, max: 4}}}
)"}};
  for (const auto& [kind, text] : texts) {
    CHECK_THAT(errors_in(kind, text), Catch::Equals(""));
    check_all_pass(kind, {text});
  }
}

TEST_CASE("a schema rejects a mistyped key, a bad value and a missing key, as podwave does") {
  struct Mistakes {
    FileKind kind;
    /// A right file, but for what goes in place of the `@`.
    std::string frame;
    /// The first is right, and the others are wrong.
    Words fillings;
  };
  const std::vector<Mistakes> all{
      {FileKind::fleet,
       "schedulers: {main: {type: none}}\npods: []\n@",
       {"name: ohio", "nmae: ohio", "name:", "ports: {ssh: 65536}", "trust: {ca_file: a, tls: pin-on-first-use}",
        "credentials: {bmc: {user: a, password: b}}", "credentials: {bmc: {user: a, key_file: b}}",
        "credentials: {os: {user: a}}", "hooks: {before_drain: {command: run me}}", "mirror: ftp://mirror.example"}},
      {FileKind::policy,
       "@",
       {"order: jobs", "limts: {}", "order: Random", "drain: {deadline: 5}", "gates: {deadline: 0s}",
        "limits: {out_of_service: 101%}", "limits: {out_of_service: 0}", "limits: {failed_pods: 2% of gpus}",
        "limits: {upload: 10GB/s}", "gates: {false_halts: 50.01%}", "gates: {performance: false}",
        "gates: {site: [{name: a, query: up}]}", "waves: [{up_to: 100%}]", "exclude: {label: b1}"}},
      {FileKind::release,
       "name: a\nplatforms: {gb300-nvl72: {compute.bmc: {@}}}",
       {"version: 1, image: a.bin, sha256: " + std::string(64, 'a'), "verison: 1", "version: 1, image: a.bin",
        "version: 1, image: a.bin, sha256: abc", "version: []", "variants: [{version: 1}]"}},
      {FileKind::release,
       "rules: {gb300-nvl72: [{@}]}",
       {"one_way: compute.bmc, to: 2", "one_way: compute.bmc", "first: compute.bmc, then: compute.hmc, from: 1"}},
      {FileKind::profile,
       "name: own\n@",
       {"roles: {compute: {}}", "", "roles: {computer: {}}", "roles: {compute: none}", "roles: {compute: {count: 0}}",
        "roles: {compute: {gpus: {watts: 700}}}", "roles: {compute: {}}\nsteps: {compute: {boot: {takes: 1m}}}",
        "extends: gb300-nvl72\nsteps: {compute: {boot: {live: yes}}}"}}};
  for (const auto& [kind, frame, fillings] : all) {
    Words texts;
    std::vector<Json> files;
    for (const std::string& filling : fillings) {
      texts.push_back("format: 1\n" + std::string{frame}.replace(frame.find('@'), 1, filling));
      files.push_back(read_yaml(texts.back(), false));
    }
    const Words found = objections(kind, files);
    for (std::size_t index = 0; index < texts.size(); ++index) {
      INFO(texts[index] << "\n" << found[index]);
      CHECK(found[index].empty() == (index == 0));
      CHECK(errors_in(kind, texts[index]).empty() == (index == 0));
    }
  }
}

TEST_CASE("a schema and the loader know the same keys and the same words in every place") {
  for (const FileKind kind : all_kinds) Comparison{kind}.run();
}

}  // namespace schemas
}  // namespace
}  // namespace podwave::test
