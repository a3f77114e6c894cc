#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "orchestrator/action.hpp"

// Small structures that are kept in one column, as JSON.
namespace podwave::db {

std::string encode(const Inventory& inventory);
std::string encode(const Reading& reading);
std::string encode(const std::vector<StepId>& steps);

Inventory decode_inventory(std::string_view text);
Reading decode_reading(std::string_view text);
std::vector<StepId> decode_steps(std::string_view text);

}  // namespace podwave::db
