#include "adapters/nvidia/gpu_reader.hpp"

#include "adapters/nvidia/smi.hpp"
#include "adapters/nvidia/xid.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::nvidia {

io::Task<io::CommandOutput> GpuReader::run(std::string command) {
  io::CommandOutput output = co_await shell_.run(command);
  transcript.add(command, output);
  co_return output;
}

io::Task<io::CommandOutput> GpuReader::query(std::string fields) {
  for (;;) {
    io::CommandOutput output = co_await run(query_command(fields));
    const auto unknown = unknown_field(output);
    if (!unknown) co_return output;
    const auto all = split(fields, ',');
    std::vector<std::string> asked(all.begin(), all.end());
    if (std::erase(asked, *unknown) == 0) co_return output;
    fields = join(asked, ",");
  }
}

io::Task<std::optional<std::vector<DriverFault>>> GpuReader::driver_faults() {
  const std::string command = shell_.as_root("dmesg");
  io::CommandOutput output = co_await shell_.run(command);
  std::vector<DriverFault> faults = parse_xids(output.out);
  // The rest of the kernel's log is long, and may hold what is none of podwave's business.
  output.out = "[only the lines with an Xid]\n";
  for (const DriverFault& fault : faults) output.out.append(fault.text).append("\n");
  transcript.add(command, output);
  if (output.status != 0) co_return std::nullopt;
  co_return faults;
}

Success GpuReader::measured(Measurement measurement) const {
  return {.measurement = std::move(measurement), .output = transcript.text()};
}

}  // namespace podwave::adapters::nvidia
