#include "plans/zones.hpp"

#include <map>

namespace podwave {

const cctz::time_zone* find_zone(const std::string& name) {
  thread_local std::map<std::string, cctz::time_zone> loaded;
  if (const auto found = loaded.find(name); found != loaded.end()) return &found->second;
  // cctz also takes paths and "localtime", which mean something else on another machine.
  if (name.starts_with('/') || name.find_first_of(".:") != std::string::npos || name == "localtime") return nullptr;
  cctz::time_zone zone;
  return cctz::load_time_zone(name, &zone) ? &loaded.emplace(name, zone).first->second : nullptr;
}

}  // namespace podwave
