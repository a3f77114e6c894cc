# shellcheck shell=bash
# What the checks share. They run in the repository's root.

# with_headers FILE [FOLDER]: prints FILE and the project's headers that it includes, however indirectly.
# FOLDER holds generated ones.
with_headers() {
  awk -v start="$1" -v generated="${2:-.}" '
    function exists(path, line, status) { status = (getline line < path); close(path); return status >= 0 }
    function add(path) { if (!(path in seen)) { seen[path]; queue[++count] = path } }
    BEGIN {
      add(start)
      for (at = 1; at <= count; ++at) {
        print queue[at]
        names = 0
        while ((getline line < queue[at]) > 0) {
          if (line ~ /^[ \t]*#[ \t]*include[ \t]*"/ && split(line, parts, "\"")) name[++names] = parts[2]
        }
        close(queue[at])
        for (each = 1; each <= names; ++each) {
          if (exists(name[each])) add(name[each])
          else if (exists(generated "/" name[each])) add(generated "/" name[each])
        }
      }
    }'
}

# units_of BUILD FILE...: prints the joined source that includes each FILE, or else FILE itself.
units_of() {
  awk -v files="$(printf '%s\n' "${@:2}")" '
    /^ *"file": ".*\/joined\// {
      split($0, fields, "\"")
      while ((getline line < fields[4]) > 0) { split(line, parts, "\""); unit[parts[2]] = fields[4] }
    }
    END { for (at = split(files, names, "\n"); at > 0; --at) if (names[at] != "") print (names[at] in unit ? unit[names[at]] : names[at]) }
  ' <(cat "$1/compile_commands.json" 2>/dev/null) | sort -u
}

# compile_command BUILD FILE: prints how FILE is compiled, without the paths of this checkout and of BUILD.
compile_command() {
  local command
  command=$(awk -v file="\"$(realpath -s "$2")\"" '
    /^ *"command": / { command = $0 }
    /^ *"file": / && index($0, file) { print command }' "$1/compile_commands.json") || return
  if [[ -z $command ]]; then
    echo "$2: error: no target builds this file; add its folder in CMakeLists.txt" >&2
    return 1
  fi
  command=${command//"$1"/BUILD}
  echo "${command//"$PWD"/ROOT}"
}

# unless_cached BUILD FILE TOOL COMMAND...: runs COMMAND, unless it has passed on the same inputs.
# What it prints is shown only if it fails.
unless_cached() {
  local build=$1 file=$2 tool=$3 flags="" inputs key output
  local cache=${XDG_CACHE_HOME:-$HOME/.cache}/podwave/$tool
  if [[ $file == *.cpp ]]; then flags=$(compile_command "$build" "$file") || return; fi
  mapfile -t inputs < <(with_headers "$file" "$build/generated")
  inputs+=(.clang-tidy)

  key=$({
    echo "${file#"$build"} $flags"
    "$tool" --version | grep -i version
    sha256sum "$0" "${BASH_SOURCE[0]}" "${inputs[@]}" | cut -d ' ' -f 1
  } | sha256sum | cut -d ' ' -f 1) || return
  [[ ! -e $cache/$key ]] || return 0

  if ! output=$("${@:4}" 2>&1); then
    echo "$output"
    return 1
  fi
  # A cache that cannot be written only costs time.
  { mkdir -p "$cache" && touch "$cache/$key"; } 2>/dev/null || true
}
