#include "adapters/emulator/shell/syntax.hpp"

#include <algorithm>
#include <stdexcept>

#include "adapters/emulator/shell/syntax_lists.hpp"
#include "plans/base/enum_names.hpp"
#include "plans/base/letters.hpp"

namespace podwave::emulator::shell {
namespace {

constexpr Letters word_ends{" \t\n;&|<>()"};
constexpr Letters plain_text_ends{" \t\n;&|<>()'\"\\$`"};
constexpr Letters quoted_text_ends{"\"\\$`"};
constexpr Letters name_letters = alphanumerics.with("_");
constexpr Letters spaces{" \t"};
constexpr Letters spaces_and_lines{" \t\n"};
constexpr auto list_ends = words("}", "then", "elif", "else", "fi", "do", "done", "esac");
constexpr auto other_keywords = words("for", "until");
constexpr int deepest_nesting = 100;

struct SyntaxError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

bool is_among(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

class Parser {
 public:
  explicit Parser(Script& script) : rest_(script.text), lists_(script.arena) {}

  Command script() {
    const Command all = list(0);
    if (!rest_.empty()) unexpected();
    return all;
  }

 private:
  [[noreturn]] void unexpected() const {
    if (rest_.empty()) throw SyntaxError("end of file unexpected");
    const std::size_t length = std::max<std::size_t>(1, next_word().size());
    throw SyntaxError('"' + std::string(rest_.substr(0, length)) + "\" unexpected");
  }
  [[noreturn]] static void not_emulated(const std::string& what) { throw SyntaxError(what + " is not emulated"); }

  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  bool accept(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    take(text.size());
    return true;
  }
  void skip(const Letters& blanks = spaces) {
    do {
      take(blanks.span_of(rest_));
      if (rest_.starts_with('#')) take(rest_.find('\n'));
    } while (accept("\\\n") || (!rest_.empty() && blanks.has(rest_[0])));
  }
  void skip_lines() { skip(spaces_and_lines); }
  [[nodiscard]] bool is_at_word() const { return !rest_.empty() && !word_ends.has(rest_[0]); }
  [[nodiscard]] std::string_view next_word() const { return rest_.substr(0, word_ends.span_before(rest_)); }
  [[nodiscard]] bool next_is_among(const auto& keywords) const {
    return std::ranges::find(keywords, next_word()) != keywords.end();
  }
  bool accept_keyword(std::string_view keyword) {
    return rest_.starts_with(keyword) && next_word() == keyword && accept(keyword);
  }
  void expect(std::string_view keyword) {
    if (!accept_keyword(keyword)) unexpected();
  }

  [[nodiscard]] bool is_at_end_of_list() const {
    return rest_.empty() || rest_.starts_with(";;") || next_is_among(list_ends);
  }

  Command list(int depth) {
    Lists::Open<Command> items(lists_);
    for (skip_lines(); !is_at_end_of_list(); skip_lines()) {
      Command item = and_or(depth);
      if (accept("&")) {
        item = lists_.parent_of(Command::Kind::background, {item});
      } else if (!is_at_end_of_list() && !accept(";") && !accept("\n")) {
        unexpected();
      }
      items.add(item);
    }
    if (depth > 0 && items.items().empty()) unexpected();
    if (items.items().size() == 1) return items.items().front();
    return {.kind = Command::Kind::sequence, .children = items.keep()};
  }

  Command and_or(int depth) {
    Command left = negatable(depth);
    while (rest_.starts_with("&&") || rest_.starts_with("||")) {
      const Command::Kind kind = take(2) == "&&" ? Command::Kind::both : Command::Kind::either;
      skip_lines();
      left = lists_.parent_of(kind, {left, negatable(++depth)});
    }
    return left;
  }

  Command negatable(int depth) {
    if (depth > deepest_nesting) not_emulated("nesting this deep");
    if (!accept_keyword("!")) return pipeline(depth);
    skip();
    return lists_.parent_of(Command::Kind::negation, {pipeline(depth)});
  }

  Command pipeline(int depth) {
    Command left = command(depth);
    while (!rest_.starts_with("||") && accept("|")) {
      if (++depth > deepest_nesting) not_emulated("nesting this deep");
      skip_lines();
      left = lists_.parent_of(Command::Kind::pipe, {left, command(depth)});
    }
    return left;
  }

  Command command(int depth) {
    if (next_is_among(other_keywords)) not_emulated('"' + std::string(next_word()) + '"');
    if (next_is_among(list_ends)) unexpected();
    Command compound;
    if (accept_keyword("{")) {
      compound = lists_.parent_of(Command::Kind::sequence, {list(depth + 1)});
      expect("}");
    } else if (accept_keyword("if")) {
      compound = condition(depth + 1);
    } else if (accept_keyword("while")) {
      compound = loop(depth + 1);
    } else if (accept_keyword("case")) {
      compound = choice(depth + 1);
    } else {
      return simple();
    }
    Lists::Open<Redirection> redirections(lists_);
    for (skip(); is_at_redirection(); skip()) redirections.add(redirection());
    compound.redirections = redirections.keep();
    return compound;
  }

  Command condition(int depth) {
    Lists::Open<Command> parts(lists_);
    do {
      parts.add(list(depth));
      expect("then");
      parts.add(list(depth));
    } while (accept_keyword("elif"));
    if (accept_keyword("else")) parts.add(list(depth));
    expect("fi");
    return {.kind = Command::Kind::condition, .children = parts.keep()};
  }

  Command loop(int depth) {
    const Command test = list(depth);
    expect("do");
    const Command body = list(depth);
    expect("done");
    return lists_.parent_of(Command::Kind::loop, {test, body});
  }

  Word needed_word() {
    skip();
    if (!is_at_word()) unexpected();
    const Word found = word();
    skip();
    return found;
  }

  Command choice(int depth) {
    Lists::Open<Word> subject(lists_);
    subject.add(needed_word());
    skip_lines();
    expect("in");
    Lists::Open<Command> branches(lists_);
    for (skip_lines(); !accept_keyword("esac"); skip_lines()) branches.add(branch(depth));
    return {.kind = Command::Kind::choice, .words = subject.keep(), .children = branches.keep()};
  }

  Command branch(int depth) {
    Lists::Open<Word> patterns(lists_);
    do {
      patterns.add(needed_word());
      const auto is_special = [](const Piece& piece) {
        return !piece.is_parameter && piece.text.find_first_of(piece.is_quoted ? "*" : "?[") != std::string::npos;
      };
      if (std::ranges::any_of(patterns.items().back(), is_special)) not_emulated("this pattern");
    } while (accept("|"));
    if (!accept(")")) unexpected();
    skip_lines();
    const Command body = is_at_end_of_list() ? Command{.kind = Command::Kind::sequence} : list(depth);
    if (!accept(";;") && next_word() != "esac") unexpected();
    Command whole = lists_.parent_of(Command::Kind::branch, {body});
    whole.words = patterns.keep();
    return whole;
  }

  Command simple() {
    Lists::Open<Assignment> assignments(lists_);
    Lists::Open<Word> words(lists_);
    Lists::Open<Redirection> redirections(lists_);
    for (;; skip()) {
      if (is_at_redirection()) {
        redirections.add(redirection());
        continue;
      }
      if (!is_at_word()) break;
      const std::size_t length = words.items().empty() ? name_letters.span_of(rest_) : 0;
      if (length > 0 && !is_digit(rest_[0]) && rest_.substr(length).starts_with('=')) {
        const std::string_view name = take(length);
        take(1);
        assignments.add({name, word()});
      } else {
        words.add(word());
      }
    }
    if (words.items().empty() && assignments.items().empty() && redirections.items().empty()) unexpected();
    return {Command::Kind::simple, assignments.keep(), words.keep(), redirections.keep()};
  }

  [[nodiscard]] bool is_at_redirection() const {
    const std::size_t sign = !rest_.empty() && is_digit(rest_[0]) ? 1 : 0;
    return rest_.size() > sign && (rest_[sign] == '<' || rest_[sign] == '>');
  }

  Redirection redirection() {
    Redirection found{.descriptor = rest_[0] == '<' ? 0U : 1U};
    if (is_digit(rest_[0])) found.descriptor = static_cast<std::size_t>(take(1)[0] - '0');
    if (found.descriptor > 2) not_emulated("a descriptor above 2");
    if (accept(">>")) {
      found.kind = Redirection::Kind::append;
    } else if (accept(">&")) {
      found.kind = Redirection::Kind::duplicate;
    } else {
      found.kind = take(1) == "<" ? Redirection::Kind::read : Redirection::Kind::write;
    }
    skip();
    if (!is_at_word()) unexpected();
    found.target = word();
    return found;
  }

  Word word() {
    Lists::Open<Piece> pieces(lists_);
    while (is_at_word()) {
      if (accept("'")) {
        pieces.add({.text = take(rest_.find('\'')), .is_quoted = true});
        if (!accept("'")) throw SyntaxError("Unterminated quoted string");
      } else if (accept("\"")) {
        double_quoted(pieces);
      } else if (accept("\\")) {
        if (!accept("\n")) pieces.add({.text = rest_.empty() ? "\\" : take(1), .is_quoted = true});
      } else {
        pieces.add(text_or_parameter(false));
      }
    }
    return pieces.keep();
  }

  void double_quoted(Lists::Open<Piece>& pieces) {
    if (rest_.starts_with('"')) pieces.add({.is_quoted = true});
    while (!accept("\"")) {
      if (rest_.empty()) throw SyntaxError("Unterminated quoted string");
      if (rest_.size() > 1 && rest_[0] == '\\' && is_among(rest_[1], "$`\"\\\n")) {
        take(1);
        if (!accept("\n")) pieces.add({.text = take(1), .is_quoted = true});
      } else {
        pieces.add(text_or_parameter(true));
      }
    }
  }

  Piece text_or_parameter(bool quoted) {
    if (rest_.starts_with('`') || rest_.starts_with("$(")) not_emulated("command substitution");
    if (!accept("$")) {
      const Letters& ends = quoted ? quoted_text_ends : plain_text_ends;
      return {.text = take(1 + ends.span_before(rest_.substr(1))), .is_quoted = quoted};
    }
    const bool braced = accept("{");
    std::size_t length = name_letters.span_of(rest_);
    if (!rest_.empty() && (is_among(rest_[0], "?!$#@") || (is_digit(rest_[0]) && !braced))) length = 1;
    if (length == 0 && !braced) return {.text = "$", .is_quoted = quoted};
    const Piece parameter{take(length), true, quoted};
    if (braced && (length == 0 || !accept("}"))) not_emulated("this form of ${...}");
    return parameter;
  }

  std::string_view rest_;
  Lists lists_;
};

}  // namespace

Result<std::shared_ptr<const Script>, std::string> parse(std::string text) {
  auto script = std::make_shared<Script>();
  script->text = std::move(text);
  try {
    script->commands = Parser(*script).script();
  } catch (const SyntaxError& error) {
    return std::string(error.what());
  }
  return std::shared_ptr<const Script>(std::move(script));
}

}  // namespace podwave::emulator::shell
