#pragma once

#include "plans/loader/credentials.hpp"

// The parts of a fleet file that say how podwave fits into a site: trust, images, bastions, hooks, notices and metrics.
namespace podwave::loader {

Trust read_site_trust(const Value& value, NamedFiles named);
/// Its cache is empty unless the file names one.
ImageStore read_images(const Value& value, NamedFiles named);
/// Null if it names no bastion.
std::shared_ptr<const Via> read_via(const Value& value, const Credentials& credentials, std::uint16_t ssh_port);
std::map<Moment, Hook> read_hooks(const Value& value, NamedFiles named);
std::vector<Recipient> read_recipients(const Value& value, NamedFiles named);
std::optional<Prometheus> read_prometheus(const Value& value, NamedFiles named);

}  // namespace podwave::loader
