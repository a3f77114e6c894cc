#pragma once

#include "orchestrator/decision.hpp"

namespace podwave {

/// Numbers the inquiries of all the engine's parts. Each part is shown every Finding, and knows its own by the id.
class Inquirer {
 public:
  explicit Inquirer(Decision& out) : out_(out) {}

  InquiryId ask(decltype(Inquiry::question) question) {
    out_.inquiries.push_back({InquiryId{++asked_}, std::move(question)});
    return out_.inquiries.back().id;
  }

 private:
  Decision& out_;
  std::size_t asked_ = 0;
};

}  // namespace podwave
