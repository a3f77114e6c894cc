#include "adapters/host/boot_menu.hpp"
#include "adapters/host/package_manager.hpp"
#include "adapters/netbox/devices.hpp"
#include "db/encodings.hpp"
#include "tests/fuzz/targets.hpp"

namespace podwave::test {
namespace {

/// A column that is not what podwave wrote ends the command as a damaged database.
template <class Decode>
void unless_damaged(Decode decode) {
  try {
    static_cast<void>(decode());
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace

void feed_host_parsers(std::string_view text) {
  using namespace adapters::host;
  const io::CommandOutput output{.out = std::string{text}};
  for (const PackageManager* manager : {&apt(), &dnf()}) {
    static_cast<void>(manager->parse_holdings(output, text));
    static_cast<void>(manager->parse_trial(output));
  }
  const std::string_view line = text.substr(0, text.find('\n'));
  const BootMenu menu{{.configuration = text, .environment = line, .files = text, .running = "6.8.0-1"}};
  static_cast<void>(menu.command_to_choose(menu.next_kernel()));
  is_older_kernel(std::string{line}, "6.8.0-1");
}

void feed_netbox_reader(std::string_view text) {
  const importing::Mapping mapping;
  adapters::netbox::DeviceReader reader{"NetBox", mapping};
  reader.add(adapters::Json::parse(text));
  reader.finish();
}

void feed_column_decoders(std::string_view text, const Fleet& fleet) {
  unless_damaged([&] { return db::decode_inventory(text); });
  unless_damaged([&] { return db::decode_reading(text); });
  unless_damaged([&] { return db::decode_steps(text); });
  unless_damaged([&] { return db::decode_names(text); });
  unless_damaged([&] { return db::decode_workload(text, fleet); });
  unless_damaged([&] { return db::decode_wish(text, fleet); });
  unless_damaged([&] { return db::decode_marks(text); });
  unless_damaged([&] { return db::decode_replanned(text); });
  unless_damaged([&] { return db::decode_configurations(text); });
  unless_damaged([&] { return db::decode_figures(text); });
  unless_damaged([&] { return db::decode_standings(text); });
}

}  // namespace podwave::test
