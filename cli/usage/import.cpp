#include "cli/commands/import.hpp"

#include "cli/usage/usage.hpp"

namespace podwave::cli {
namespace {

using importing::Column;

void declare_words(Command& command, importing::MappingFlags& mapping, const char* column_help) {
  command.texts("--column", mapping.columns, column_help).named("OURS=THEIRS");
  command
      .texts("--translate", mapping.translations,
             "Put their word into ours, such as 'role:GPU tray=compute'; * is any text, and `skip` leaves devices out")
      .named("COLUMN:THEIRS=OURS");
}

void declare_common(Command& command, ImportOptions& options) {
  importing::MappingFlags& mapping = options.mapping;
  const auto lacking = [&](const char* flag, Column column, const char* value, const char* help) {
    command.texts(flag, mapping.defaults[column], help).named(value);
  };
  lacking("--platform", Column::platform, "NAME", "For pods that have none");
  lacking("--scheduler", Column::scheduler, "NAME", "For pods that have none; for a topology, whose it is");
  lacking("--pod", Column::pod, "PATTERN", "For devices that have none: '{name:1}' is a name's first part");
  lacking("--bmc", Column::bmc, "[ROLE=]PATTERN", "For devices that have none: '{name}-bmc.example'");
  lacking("--os", Column::os, "[ROLE=]PATTERN", "For trays that have none: '{name}.example'");
  lacking("--rack", Column::rack, "[ROLE=]PATTERN", "For devices that have none");
  command.texts("--label", mapping.labels, "For pods that lack this label").named("KEY=PATTERN");
  command
      .texts("--switch-trays", mapping.companions[Role::switch_tray],
             "Their names, where the source has none: '{pod}-s[1-9]'")
      .named("PATTERN");
  command.texts("--shelves", mapping.companions[Role::power], "The same for power shelves").named("PATTERN");
  command
      .texts("--overwrite", mapping.overwrite,
             "Let a default replace the table's value; with `state`, let the source make devices active again")
      .named("COLUMN");
  command.flag("--prune", options.prune, "Remove the devices that the source lacks");
  command.flag("--allow-shrink", options.allow_shrink, "Even if they are more than a tenth").needs("--prune");
  command.flag("--dry-run", options.dry_run, "Only show the difference");
  command.yes(options.yes);
  command.justification(options.why);
}

void declare_csv(Command& family) {
  auto [command, options] = family.add("csv", "From a table with a row per device", run_import_csv);
  command.text("FILE", options.file, "As it was exported").required();
  declare_words(command, options.mapping, "Read our column from one of theirs: 'bmc=OOB IP'");
  command.texts("--role", options.mapping.defaults[Column::role], "For devices that have none").named("ROLE");
  command.texts("--node", options.mapping.defaults[Column::node], "The scheduler's name, if it is not the device's")
      .named("[ROLE=]PATTERN");
  declare_common(command, options);
}

void declare_netbox(Command& family) {
  auto [command, options] = family.add("netbox", "From NetBox's list of devices", run_import_netbox);
  command.text("URL", options.url, "Such as https://netbox.example").required();
  command.text("--token-file", options.token_file, "Holds the API token (default: $NETBOX_TOKEN)").named("FILE");
  command.text("--ca-file", options.ca_file, "Certificate authorities (default: the system's)").named("FILE");
  command.text("--proxy", options.proxy, "An http, https, socks5 or socks5h proxy").named("URL");
  command.texts("--filter", options.filters, "One of NetBox's own, such as site=ohio").named("KEY=VALUE");
  command.number("--page-size", options.page_size, 2, 10'000, "Devices to ask for at a time");
  declare_words(command, options.mapping, "Read our column from a field: pod=custom_fields.nvlink_domain");
  command.texts("--node", options.mapping.defaults[Column::node], "The scheduler's name, if it is not the device's")
      .named("[ROLE=]PATTERN");
  declare_common(command, options);
}

void declare_slurm(Command& family) {
  auto [command, options] = family.add("slurm", "From Slurm's topology.conf or topology.yaml", run_import_slurm);
  command.text("PATH", options.choice.path, "The file, or Slurm's folder").required();
  command.text("--topology", options.choice.topology, "Which of topology.yaml's").named("NAME");
  command.flag("--ignore-yaml", options.choice.ignores_yaml, "Read topology.conf though topology.yaml is beside it");
  declare_common(command, options);
}

}  // namespace

void declare_import(Command& root) {
  Command family = root.family("import", "Build or refresh the fleet from an inventory, showing the difference first");
  declare_csv(family);
  declare_netbox(family);
  declare_slurm(family);
}

}  // namespace podwave::cli
