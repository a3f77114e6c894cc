#include "adapters/emulator/shell/syntax.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "plans/base/enum_names.hpp"

namespace podwave::emulator::shell {
namespace {

constexpr std::string_view word_ends = " \t\n;&|<>()";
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

std::size_t name_length(std::string_view text) {
  const auto* const end = std::ranges::find_if_not(
      text, [](char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; });
  return static_cast<std::size_t>(end - text.begin());
}

Command parent_of(Command::Kind kind, Command child) {
  Command parent{.kind = kind};
  parent.children.push_back(std::move(child));
  return parent;
}

class Parser {
 public:
  explicit Parser(std::string_view script) : rest_(script) {}

  Command script() {
    Command all = list(0);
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
  void skip(std::string_view blanks = " \t") {
    do {
      take(rest_.find_first_not_of(blanks));
      if (rest_.starts_with('#')) take(rest_.find('\n'));
    } while (accept("\\\n") || (!rest_.empty() && is_among(rest_[0], blanks)));
  }
  void skip_lines() { skip(" \t\n"); }
  [[nodiscard]] std::string_view next_word() const { return rest_.substr(0, rest_.find_first_of(word_ends)); }
  [[nodiscard]] bool next_is_among(const auto& keywords) const {
    return std::ranges::find(keywords, next_word()) != keywords.end();
  }
  bool accept_keyword(std::string_view keyword) { return next_word() == keyword && accept(keyword); }
  void expect(std::string_view keyword) {
    if (!accept_keyword(keyword)) unexpected();
  }

  [[nodiscard]] bool is_at_end_of_list() const {
    return rest_.empty() || rest_.starts_with(";;") || next_is_among(list_ends);
  }

  Command list(int depth) {
    Command sequence{.kind = Command::Kind::sequence};
    for (skip_lines(); !is_at_end_of_list(); skip_lines()) {
      Command item = and_or(depth);
      if (accept("&")) {
        item = parent_of(Command::Kind::background, std::move(item));
      } else if (!is_at_end_of_list() && !accept(";") && !accept("\n")) {
        unexpected();
      }
      sequence.children.push_back(std::move(item));
    }
    if (depth > 0 && sequence.children.empty()) unexpected();
    return sequence;
  }

  Command and_or(int depth) {
    Command left = negatable(depth);
    while (rest_.starts_with("&&") || rest_.starts_with("||")) {
      left = parent_of(take(2) == "&&" ? Command::Kind::both : Command::Kind::either, std::move(left));
      skip_lines();
      left.children.push_back(negatable(++depth));
    }
    return left;
  }

  Command negatable(int depth) {
    if (depth > deepest_nesting) not_emulated("nesting this deep");
    if (!accept_keyword("!")) return pipeline(depth);
    skip();
    return parent_of(Command::Kind::negation, pipeline(depth));
  }

  Command pipeline(int depth) {
    Command left = command(depth);
    while (!rest_.starts_with("||") && accept("|")) {
      if (++depth > deepest_nesting) not_emulated("nesting this deep");
      left = parent_of(Command::Kind::pipe, std::move(left));
      skip_lines();
      left.children.push_back(command(depth));
    }
    return left;
  }

  Command command(int depth) {
    if (next_is_among(other_keywords)) not_emulated('"' + std::string(next_word()) + '"');
    if (next_is_among(list_ends)) unexpected();
    Command compound;
    if (accept_keyword("{")) {
      compound = list(depth + 1);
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
    skip();
    while (redirection(compound)) skip();
    return compound;
  }

  Command condition(int depth) {
    Command branches{.kind = Command::Kind::condition};
    do {
      branches.children.push_back(list(depth));
      expect("then");
      branches.children.push_back(list(depth));
    } while (accept_keyword("elif"));
    if (accept_keyword("else")) branches.children.push_back(list(depth));
    expect("fi");
    return branches;
  }

  Command loop(int depth) {
    Command parts = parent_of(Command::Kind::loop, list(depth));
    expect("do");
    parts.children.push_back(list(depth));
    expect("done");
    return parts;
  }

  Word needed_word() {
    skip();
    if (next_word().empty()) unexpected();
    Word found = word();
    skip();
    return found;
  }

  Command choice(int depth) {
    Command all{.kind = Command::Kind::choice};
    all.words.push_back(needed_word());
    skip_lines();
    expect("in");
    for (skip_lines(); !accept_keyword("esac"); skip_lines()) {
      Command branch{.kind = Command::Kind::branch};
      do {
        branch.words.push_back(needed_word());
        const auto is_special = [](const Piece& piece) {
          return !piece.is_parameter && piece.text.find_first_of(piece.is_quoted ? "*" : "?[") != std::string::npos;
        };
        if (std::ranges::any_of(branch.words.back(), is_special)) not_emulated("this pattern");
      } while (accept("|"));
      if (!accept(")")) unexpected();
      skip_lines();
      branch.children.push_back(is_at_end_of_list() ? Command{.kind = Command::Kind::sequence} : list(depth));
      if (!accept(";;") && next_word() != "esac") unexpected();
      all.children.push_back(std::move(branch));
    }
    return all;
  }

  Command simple() {
    Command call{.kind = Command::Kind::simple};
    for (;; skip()) {
      if (redirection(call)) continue;
      if (next_word().empty()) break;
      const std::size_t length = name_length(rest_);
      if (call.words.empty() && length > 0 && !is_digit(rest_[0]) && rest_.substr(length).starts_with('=')) {
        const std::string name(take(length));
        take(1);
        call.assignments.push_back({name, word()});
      } else {
        call.words.push_back(word());
      }
    }
    if (call.words.empty() && call.assignments.empty() && call.redirections.empty()) unexpected();
    return call;
  }

  bool redirection(Command& of) {
    const bool numbered = !rest_.empty() && is_digit(rest_[0]);
    const std::size_t sign = numbered ? 1 : 0;
    if (rest_.size() <= sign || !is_among(rest_[sign], "<>")) return false;
    Redirection& added = of.redirections.emplace_back();
    added.descriptor = rest_[sign] == '<' ? 0 : 1;
    if (numbered) added.descriptor = static_cast<std::size_t>(take(1)[0] - '0');
    if (added.descriptor > 2) not_emulated("a descriptor above 2");
    if (accept(">>")) {
      added.kind = Redirection::Kind::append;
    } else if (accept(">&")) {
      added.kind = Redirection::Kind::duplicate;
    } else {
      added.kind = take(1) == "<" ? Redirection::Kind::read : Redirection::Kind::write;
    }
    skip();
    if (next_word().empty()) unexpected();
    added.target = word();
    return true;
  }

  static void add_text(Word& to, std::string_view text, bool quoted) {
    if (to.empty() || to.back().is_parameter || to.back().is_quoted != quoted) to.push_back({.is_quoted = quoted});
    to.back().text += text;
  }

  Word word() {
    Word pieces;
    while (!rest_.empty() && !is_among(rest_[0], word_ends)) {
      if (accept("'")) {
        add_text(pieces, take(rest_.find('\'')), true);
        if (!accept("'")) throw SyntaxError("Unterminated quoted string");
      } else if (accept("\"")) {
        double_quoted(pieces);
      } else if (accept("\\")) {
        if (!accept("\n")) add_text(pieces, rest_.empty() ? "\\" : take(1), true);
      } else {
        letter_or_parameter(pieces, false);
      }
    }
    return pieces;
  }

  void double_quoted(Word& pieces) {
    if (rest_.starts_with('"')) add_text(pieces, "", true);
    while (!accept("\"")) {
      if (rest_.empty()) throw SyntaxError("Unterminated quoted string");
      if (rest_.size() > 1 && rest_[0] == '\\' && is_among(rest_[1], "$`\"\\\n")) {
        take(1);
        if (!accept("\n")) add_text(pieces, take(1), true);
      } else {
        letter_or_parameter(pieces, true);
      }
    }
  }

  void letter_or_parameter(Word& pieces, bool quoted) {
    if (rest_.starts_with('`') || rest_.starts_with("$(")) not_emulated("command substitution");
    if (!accept("$")) return add_text(pieces, take(1), quoted);
    const bool braced = accept("{");
    std::size_t length = name_length(rest_);
    if (!rest_.empty() && (is_among(rest_[0], "?!$#@") || (is_digit(rest_[0]) && !braced))) length = 1;
    if (length == 0 && !braced) return add_text(pieces, "$", quoted);
    pieces.push_back({std::string(take(length)), true, quoted});
    if (braced && (length == 0 || !accept("}"))) not_emulated("this form of ${...}");
  }

  std::string_view rest_;
};

}  // namespace

Result<Command, std::string> parse(std::string_view script) {
  try {
    return Parser(script).script();
  } catch (const SyntaxError& error) {
    return std::string(error.what());
  }
}

}  // namespace podwave::emulator::shell
