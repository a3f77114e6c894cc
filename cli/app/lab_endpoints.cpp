#include "cli/app/lab_endpoints.hpp"

#include "cli/app/lab.hpp"

namespace podwave::cli {

using emulator::Service;

bool LabEndpoints::is_listening(const std::string& host, Service service) {
  return host == Lab::own_host ? service == Service::https : racks_.is_listening(host, service);
}

io::Task<std::optional<io::HttpResponse>> LabEndpoints::serve(std::string host, emulator::WebRequest request) {
  if (host == Lab::own_host) return save_and_answer();
  ++traffic_.requests;
  if (request.file) traffic_.bytes_uploaded += request.file->size;
  for (const emulator::WebPart& part : request.parts) traffic_.bytes_uploaded += part.content.size;
  if (on_request) on_request(host, request);
  return racks_.serve(std::move(host), std::move(request));
}

double LabEndpoints::begin_upload(const std::string& host, Service service) {
  return host == Lab::own_host ? 1e9 : racks_.begin_upload(host, service);
}

void LabEndpoints::end_upload(const std::string& host, Service service) {
  if (host != Lab::own_host) racks_.end_upload(host, service);
}

bool LabEndpoints::accepts_login(const std::string& host, const std::string& user,
                                 const std::optional<Secret>& password) {
  ++traffic_.logins;
  return racks_.accepts_login(host, user, password);
}

io::Task<std::optional<io::CommandOutput>> LabEndpoints::execute(std::string host, std::string user,
                                                                 std::string command) {
  ++traffic_.commands;
  return racks_.execute(std::move(host), std::move(user), std::move(command));
}

bool LabEndpoints::may_write(const std::string& host, const std::string& user, const std::string& path) {
  return racks_.may_write(host, user, path);
}

void LabEndpoints::store(const std::string& host, const std::string& path, emulator::Upload file) {
  traffic_.bytes_uploaded += file.size;
  racks_.store(host, path, std::move(file));
}

io::Task<std::optional<io::HttpResponse>> LabEndpoints::save_and_answer() {
  save_();
  co_return io::HttpResponse{204};
}

}  // namespace podwave::cli
