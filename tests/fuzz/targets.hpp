#pragma once

#include <string_view>

#include "plans/base/enum_names.hpp"
#include "plans/fleet.hpp"

// Every parser of ours, behind one door for libFuzzer and for the property tests.
namespace podwave::test {

enum class Parsers {
  fleet,
  table,
  policy,
  release,
  profile,
  plan,
  package,
  topology,
  interruptions,
  values,
  tools,
  replies,
  hosts,
  netbox,
  kubeconfig,
  columns
};
constexpr auto enum_names(Parsers /*tag*/) {
  return words("fleet", "table", "policy", "release", "profile", "plan", "package", "topology", "interruptions",
               "values", "tools", "replies", "hosts", "netbox", "kubeconfig", "columns");
}

/// A parser may refuse the bytes in its usual way. Whatever is thrown from here is a fault.
void feed(Parsers parsers, std::string_view bytes);

/// What programs on hosts, switches and login nodes print.
void feed_tool_parsers(std::string_view text);
/// What Redfish, NVUE, Kubernetes and Prometheus answer.
void feed_reply_parsers(std::string_view text);
/// What apt, dnf and GRUB say.
void feed_host_parsers(std::string_view text);
void feed_netbox_reader(std::string_view text);
/// What the database keeps as JSON.
void feed_column_decoders(std::string_view text, const Fleet& fleet);

}  // namespace podwave::test
