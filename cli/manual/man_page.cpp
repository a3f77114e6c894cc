#include <fmt/core.h>

#include "cli/manual/manual.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

constexpr std::string_view opening = R"roff(.SH NAME
podwave \- roll firmware and drivers across a GPU fleet
.SH SYNOPSIS
.B podwave
.RB [ \-C
.IR SITE ]
.I COMMAND
.RI [ ARGUMENT ...]
.SH DESCRIPTION
podwave updates a fleet pod by pod, in waves, with canaries, gates, rollback and quarantine.
A pod is one scale-up domain, usually a rack.
A site is a folder that describes the fleet, and keeps its history.
.PP
Results go to standard output, and progress to standard error.
.SH OPTIONS
Every command takes these.
)roff";

constexpr std::string_view closing = R"roff(.SH EXIT STATUS
.TP
0
Done, or nothing to do.
.TP
1
podwave could not work: the disk, the database, or a bug.
.TP
2
Bad usage or input. Nothing was changed.
.TP
3
Halted, aborted or paused by trouble: a person must decide.
.TP
4
Finished with exceptions: devices unreachable, quarantined or drifted, or a failed check.
.TP
5
Another controller holds the site.
.TP
130
Interrupted. Applying again continues.
.SH ENVIRONMENT
.TP
.BR NO_COLOR ", " FORCE_COLOR
Turn colour off, or on where the output is no terminal.
.TP
.B NETBOX_TOKEN
The token for
.BR "import netbox" .
.TP
.BR PGUSER ", " PGPASSFILE
The login to a PostgreSQL database, with libpq's other variables.
.SH FILES
.TP
.I fleet.yaml
What exists.
.TP
.I policy.yaml
How carefully to go.
.TP
.I podwave.db
What happened.
.SH EXAMPLES
A first rollout, on emulated racks:
.PP
.EX
podwave lab init lab \-\-pods gb300\-nvl72=6 && cd lab
podwave lab serve &
podwave plan releases/new.yaml \-o new.plan
podwave apply new.plan
.EE
.SH SEE ALSO
The manual, which begins at
.I share/doc/podwave/README.md
under the program's prefix.
)roff";

std::string roff(std::string_view text) {
  // Lest a line's first character be taken for a request.
  std::string escaped = "\\&";
  for (const char letter : text) {
    switch (letter) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      case '`':
        escaped += "\\(ga";
        break;
      default:
        escaped += letter;
    }
  }
  return escaped;
}

std::string value_in_roff(const ArgumentOutline& argument) {
  return fmt::format("\\fI{}\\fR{}", roff(argument.value), argument.flags.empty() && argument.may_repeat ? "..." : "");
}

std::string spelling_in_roff(const ArgumentOutline& argument) {
  if (argument.flags.empty()) return value_in_roff(argument);
  return fmt::format("\\fB{}\\fR{}", roff(join(argument.flags)),
                     argument.value.empty() ? "" : " " + value_in_roff(argument));
}

std::string entry_of(const ArgumentOutline& argument) {
  return fmt::format(".TP\n{}\n{}.\n{}", spelling_in_roff(argument), roff(argument.help),
                     argument.choices.empty() ? "" : "One of: " + roff(join(argument.choices)) + ".\n");
}

std::string section_of(const CommandOutline& command) {
  std::string synopsis;
  std::string entries;
  for (const ArgumentOutline& argument : command.arguments) {
    if (!argument.flags.empty() && (argument.flags.back() == "--json" || argument.flags.back() == "--help")) continue;
    entries += entry_of(argument);
    if (argument.is_required) {
      synopsis += " " + spelling_in_roff(argument);
    } else if (argument.flags.empty()) {
      synopsis += " [" + spelling_in_roff(argument) + "]";
    }
  }
  return fmt::format(".SS\n{}{}\n{}.\n{}", roff(command.path), synopsis, roff(command.help), entries);
}

}  // namespace

std::string man_page(const Outline& outline) {
  std::string page = fmt::format(".TH PODWAVE 1 \"\" \"podwave {}\"\n.ad l\n.nh\n{}", PODWAVE_VERSION, opening);
  for (const ArgumentOutline& argument : outline.front().arguments) page += entry_of(argument);
  page += ".SH COMMANDS\n";
  for (const CommandOutline& command : outline) {
    if (command.commands.empty()) page += section_of(command);
  }
  return page.append(closing);
}

}  // namespace podwave::cli
