#include <fmt/core.h>

#include "cli/manual/manual.hpp"
#include "plans/base/concat.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

/// Both shells know this much. `_podwave_options WORD...` takes the words before the cursor, and sets `flags`,
/// `verbs`, `choices`, `takes_value` and `site`, which the caller has made local.
constexpr std::string_view walk = R"sh(
_podwave_options() {
  local command=podwave word last=""
  site=. takes_value="" choices=""
  _podwave_command "$command"
  for word in "$@"; do
    if [[ -n $takes_value ]]; then
      # bash cuts --flag=value and KEY=VALUE at the sign.
      [[ $word != = ]] || continue
      [[ $last != -C ]] || site=${word/#\~/$HOME}
      takes_value="" choices=""
    elif [[ $word == -* ]]; then
      _podwave_flag "$command $word" || _podwave_flag "podwave $word"
    elif [[ " $verbs " == *" $word "* ]]; then
      command="$command $word"
      _podwave_command "$command"
    fi
    last=$word
  done
  if [[ -n $takes_value ]]; then verbs=""; else _podwave_flag "$command" || true; takes_value=""; fi
}
)sh";

constexpr std::string_view bash_entry = R"sh(
_podwave() {
  local flags verbs choices takes_value site current=${COMP_WORDS[COMP_CWORD]} name
  _podwave_options "${COMP_WORDS[@]:1:COMP_CWORD-1}"
  [[ $current != = ]] || current=""
  COMPREPLY=()
  if [[ $current == -* && -z $takes_value ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$flags" -- "$current")
  elif [[ -n $verbs$choices ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$verbs$choices" -- "$current")
  elif [[ $site == . ]]; then
    compopt -o default 2>/dev/null
  else
    # Paths are relative to the site.
    compopt -o filenames -o nospace 2>/dev/null
    mapfile -t COMPREPLY < <(cd -- "$site" 2>/dev/null && compgen -f -- "$current" | while IFS= read -r name; do
      if [[ -d $name ]]; then printf '%s/\n' "$name"; else printf '%s\n' "$name"; fi
    done)
  fi
}
complete -F _podwave podwave
)sh";

constexpr std::string_view zsh_entry = R"sh(
local flags verbs choices takes_value site
_podwave_options "${(@Q)words[2,CURRENT-1]}"
if [[ $PREFIX == -* && -z $takes_value ]]; then
  compadd -- ${=flags}
elif [[ -n $verbs$choices ]]; then
  compadd -- ${=verbs} ${=choices}
else
  _files -W "${site:a}"
fi
)sh";

/// Names, flags and choices are plain words, so they need no escapes.
std::string tables_of(const Outline& outline) {
  std::string commands;
  std::string values;
  for (const CommandOutline& command : outline) {
    std::vector<std::string> flags;
    for (const ArgumentOutline& argument : command.arguments) {
      flags.insert(flags.end(), argument.flags.begin(), argument.flags.end());
      const std::string setting = fmt::format("\") takes_value=1 choices=\"{}\" ;;\n", join(argument.choices, " "));
      if (argument.flags.empty() && !argument.choices.empty()) values += concat("    \"", command.path, setting);
      if (argument.value.empty()) continue;
      for (const std::string& flag : argument.flags) values += concat("    \"", command.path, " ", flag, setting);
    }
    commands += fmt::format("    \"{}\") flags=\"{}\" verbs=\"{}\" ;;\n", command.path, join(flags, " "),
                            join(command.commands, " "));
  }
  return concat("_podwave_command() {\n  case $1 in\n", commands, "  esac\n}\n\n_podwave_flag() {\n  case $1 in\n",
                values, "    *) return 1 ;;\n  esac\n}\n");
}

}  // namespace

std::string bash_completion(const Outline& outline) {
  return concat("# shellcheck shell=bash\n", tables_of(outline), walk, bash_entry);
}

std::string zsh_completion(const Outline& outline) {
  return concat("#compdef podwave\n", tables_of(outline), walk, zsh_entry);
}

}  // namespace podwave::cli
