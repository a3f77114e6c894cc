#pragma once

#include <memory>

#include "adapters/adapters.hpp"

namespace podwave::test {

/// The real adapters and transports, at a site time that the test sets.
class RealInquiries {
 public:
  explicit RealInquiries(const Fleet& fleet);
  ~RealInquiries();

  /// Waits for the finding, while site time stands still.
  Finding answer(const Inquiry& inquiry, Instant now);
  std::vector<std::string> check_access();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace podwave::test
