// Builds the tree from yaml-cpp's events. Its own nodes would hide duplicate keys and the places of aliases.
#include <algorithm>
#include <map>
#include <sstream>

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>
#include <yaml-cpp/parser.h>

#include "plans/base/text.hpp"
#include "plans/loader/tree.hpp"
#include "plans/unicode.hpp"

namespace podwave::loader {
namespace {

constexpr std::size_t deepest = 32;
constexpr std::size_t most_nodes = 20'000'000;
/// Aliases may add so many nodes, and ten more for each one written.
constexpr std::size_t alias_allowance = 200'000;
constexpr std::string_view unclosed_quote = "this quote is not closed on its line; close it, or use >- for long text";

/// A mistake after which the rest of the file cannot be trusted.
struct Fatal : std::runtime_error {
  Fatal(Position where, std::string_view message) : std::runtime_error{std::string{message}}, at(where) {}
  Position at;
};

Position position_of(const YAML::Mark& mark) {
  return {std::max(mark.line, 0) + 1, std::max(mark.column, 0) + 1};
}

/// Where the quoted text that begins at `open` ends, if it does on that line.
std::size_t closing_quote(std::string_view text, std::size_t open) {
  const char quote = text[open];
  for (std::size_t at = open + 1; at < text.size() && text[at] != '\n'; ++at) {
    const bool escaped = quote == '"' ? text[at] == '\\' : text.substr(at).starts_with("''");
    if (escaped) {
      ++at;
    } else if (text[at] == quote) {
      return at;
    }
  }
  return std::string_view::npos;
}

/// The first quote between two offsets that begins a value and is not closed.
std::size_t find_unclosed_quote(std::string_view text, std::size_t from, std::size_t to) {
  bool value_may_begin = true;
  for (std::size_t at = from; at < std::min(to + 1, text.size()); ++at) {
    const char letter = text[at];
    if (letter == '#' && (at == 0 || text[at - 1] == ' ' || text[at - 1] == '\n')) {
      at = std::min(text.find('\n', at), text.size());
      value_may_begin = true;
    } else if (value_may_begin && (letter == '"' || letter == '\'')) {
      const auto close = closing_quote(text, at);
      if (close == std::string_view::npos) return at;
      at = close;
      value_may_begin = false;
    } else if (letter != ' ') {
      value_may_begin = std::string_view{"\n:-,[{"}.find(letter) != std::string_view::npos;
    }
  }
  return std::string_view::npos;
}

std::string_view likely_fix(const std::string& complaint, std::string_view line) {
  if (line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos)
    return "indent with spaces, not tabs";
  if (complaint.starts_with(YAML::ErrorMsg::UNKNOWN_ANCHOR)) return "define it above, or quote text that begins with *";
  if (complaint == YAML::ErrorMsg::END_OF_MAP_FLOW || complaint == YAML::ErrorMsg::END_OF_SEQ_FLOW ||
      complaint == YAML::ErrorMsg::FLOW_END) {
    return "look for a missing comma or bracket, and put quotes around a range such as \"c[01-18]\"";
  }
  return "check the indentation and the colons here and on the line before, and quote text that holds `: `";
}

/// As a word processor or a chat makes of straight ones.
bool is_in_curly_quotes(std::string_view text) {
  constexpr auto quotes = words("“", "”", "„", "‘", "’");
  return std::ranges::any_of(quotes, [&](std::string_view quote) { return text.starts_with(quote); }) &&
         std::ranges::any_of(quotes, [&](std::string_view quote) { return text.ends_with(quote); });
}

struct Extent {
  std::size_t weight = 0;
  std::size_t depth = 0;
};

Extent extent_of(const Node& node) {
  Extent extent{.weight = 1 + (node.text.size() + node.key.size()) / sizeof(Node)};
  for (const Node& child : node.children) {
    const Extent inner = extent_of(child);
    extent.weight += inner.weight;
    extent.depth = std::max(extent.depth, inner.depth + 1);
  }
  return extent;
}

class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view text, Source& source) : text_(text), source_(source) {}

  Node take_root() { return std::move(root_); }
  /// Where the last value that was understood begins.
  [[nodiscard]] std::size_t progress() const { return progress_; }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (started_) {
      throw Fatal{position_of(mark), "a second document begins here; remove the `---`, or check the indentation"};
    }
    started_ = true;
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { finish({.at = position_of(mark)}, anchor); }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    note(mark, tag);
    if (tag == "!") check_quote();
    if (tag == "?" && is_in_curly_quotes(value)) {
      source_.error(position_of(mark), "these curly quotes would be part of the value; use straight ones");
    }
    finish({.kind = Node::Kind::text, .at = position_of(mark), .text = std::string{trim(value)}}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const Position at = position_of(mark);
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw Fatal{at, "this alias is inside the value that it names"};
    check_depth(at, extent_of(found->second).depth);
    Node copy = copy_of(found->second, at);
    copy.at = at;
    finish(std::move(copy), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::list, mark, tag, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::map, mark, tag, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  /// A list or map whose end has not come yet.
  struct Open {
    Node node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Node> pending_key;
    std::size_t anchors_before_value = 0;
    std::map<std::string, int, std::less<>> key_lines;
    std::vector<Node> merged;
  };

  void note(const YAML::Mark& mark, const std::string& tag) {
    progress_ = static_cast<std::size_t>(std::max(mark.pos, 0));
    if (tag == "?" || tag == "!") return;
    source_.error(position_of(mark), "YAML tags are not supported; remove the tag, or quote text that begins with !");
  }

  /// yaml-cpp lets an unclosed quote swallow the lines that follow.
  void check_quote() const {
    std::size_t at = progress_;
    if (at < text_.size() && text_[at] == '&') at = text_.find_first_not_of(" \n", text_.find_first_of(" \n", at));
    if (at >= text_.size() || (text_[at] != '"' && text_[at] != '\'')) return;
    if (closing_quote(text_, at) == std::string_view::npos) throw Fatal{position_at(text_, at), unclosed_quote};
  }

  void check_depth(Position at, std::size_t more) const {
    if (open_.size() + more > deepest) throw Fatal{at, fmt::format("values are nested more than {} deep", deepest)};
  }

  Node copy_of(const Node& node, Position at) {
    copied_ += extent_of(node).weight;
    if (copied_ > std::min(alias_allowance + 10 * written_, most_nodes)) {
      throw Fatal{at, "aliases expand to too many values; write some of them out"};
    }
    return node;
  }

  void open(Node::Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    note(mark, tag);
    check_depth(position_of(mark), 1);
    open_.push_back({.node = {.kind = kind, .at = position_of(mark)}, .anchor = anchor});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    for (Node& map : done.merged) {
      if (map.kind != Node::Kind::map) {
        source_.error(map.at, "`<<` takes a map or a list of maps, such as `<<: *defaults`");
        continue;
      }
      for (Node& child : map.children) {
        if (done.key_lines.emplace(child.key, child.key_at.line).second) done.node.children.push_back(std::move(child));
      }
    }
    finish(std::move(done.node), done.anchor);
  }

  void finish(Node node, YAML::anchor_t anchor) {
    if (++written_ > most_nodes) throw Fatal{node.at, fmt::format("more than {} values", with_commas(most_nodes))};
    if (anchor != YAML::NullAnchor) anchors_.insert_or_assign(anchor, copy_of(node, node.at));
    if (open_.empty()) {
      root_ = std::move(node);
      return;
    }
    Open& parent = open_.back();
    if (parent.node.kind == Node::Kind::list) {
      // yaml-cpp places an empty value at whatever comes next.
      if (node.kind == Node::Kind::empty) node.at = parent.node.at;
      parent.node.children.push_back(std::move(node));
    } else if (!parent.pending_key) {
      node.text = tidy(node.text);
      parent.pending_key = std::move(node);
      parent.anchors_before_value = anchors_.size();
    } else {
      add_entry(parent, *parent.pending_key, std::move(node));
      parent.pending_key.reset();
    }
  }

  void add_entry(Open& map, const Node& key, Node value) {
    if (key.kind != Node::Kind::text) {
      source_.error(key.at, "a key must be text; put it in quotes");
      return;
    }
    const auto [first, is_new] = map.key_lines.emplace(key.text, key.at.line);
    if (!is_new) {
      source_.error(key.at, fmt::format("`{}` is already set on line {}; keep one of them", key.text, first->second));
      return;
    }
    // A place for anchors, as in Compose files. What they hold is judged where it is used.
    if (open_.size() == 1 && key.text.starts_with("x-") && anchors_.size() > map.anchors_before_value) return;
    if (value.kind == Node::Kind::empty) value.at = key.at;
    if (key.text != "<<") {
      value.key = key.text;
      value.key_at = key.at;
      map.node.children.push_back(std::move(value));
    } else if (value.kind == Node::Kind::list) {
      map.merged = std::move(value.children);
    } else {
      map.merged.push_back(std::move(value));
    }
  }

  std::string_view text_;
  Source& source_;
  Node root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::size_t written_ = 0;
  std::size_t copied_ = 0;
  std::size_t progress_ = 0;
  bool started_ = false;
};

/// yaml-cpp may read a whole file ahead of what it reports, at 150 times its size. So what is far beyond the limits is
/// told by its marks alone, even those in quotes and comments.
void refuse_the_vast(std::string_view text) {
  constexpr std::size_t most_open_brackets = 100'000;
  std::size_t values = 0;
  std::size_t open_brackets = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    const bool is_before_blank = at + 1 == text.size() || text[at + 1] == ' ' || text[at + 1] == '\n';
    const bool opens = letter == '[' || letter == '{';
    if (opens) ++open_brackets;
    if ((letter == ']' || letter == '}') && open_brackets > 0) --open_brackets;
    if (opens || letter == ',' || (is_before_blank && (letter == '-' || letter == ':' || letter == '?'))) ++values;
    if (open_brackets > most_open_brackets)
      throw Fatal{position_at(text, at), fmt::format("values are nested more than {} deep", deepest)};
    if (values > most_nodes)
      throw Fatal{position_at(text, at), fmt::format("more than {} values", with_commas(most_nodes))};
  }
}

void report_syntax(const YAML::Exception& failure, std::string_view text, std::size_t progress, Source& source) {
  const auto offset = std::min(static_cast<std::size_t>(failure.mark.pos), text.size());
  if (const auto quote = find_unclosed_quote(text, progress, offset); quote != std::string_view::npos) {
    source.error(position_at(text, quote), unclosed_quote);
    return;
  }
  // Where the text ran out, the last thing understood is nearer to the mistake.
  const std::size_t place = offset == text.size() ? progress : offset;
  const Position at = position_at(text, place);
  const std::string_view line = text.substr(place + 1 - static_cast<std::size_t>(at.column));
  source.error(at, fmt::format("not valid YAML ({}); {}", failure.msg, likely_fix(failure.msg, line)));
}

}  // namespace

std::optional<Node> parse_yaml(std::string_view text, Source& source) {
  TreeBuilder builder{text, source};
  try {
    refuse_the_vast(text);
    std::istringstream stream{std::string{text}};
    YAML::Parser parser{stream};
    while (parser.HandleNextDocument(builder)) {
    }
    return builder.take_root();
  } catch (const Fatal& fatal) {
    source.error(fatal.at, fatal.what());
  } catch (const YAML::Exception& failure) {
    report_syntax(failure, text, builder.progress(), source);
  }
  return std::nullopt;
}

}  // namespace podwave::loader
