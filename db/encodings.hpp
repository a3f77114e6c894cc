#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "orchestrator/request.hpp"

// Small structures that are kept in one column, as JSON.
namespace podwave::db {

std::string encode(const Inventory& inventory);
std::string encode(const Reading& reading);
std::string encode(const std::vector<StepId>& steps);

std::string encode(const std::set<std::string>& names);
std::string encode(const Workload& workload, const Fleet& fleet);
/// Without the plan of a StartRollout, which has a row of its own.
std::string encode(const Wish& wish, const Fleet& fleet);

Inventory decode_inventory(std::string_view text);
Reading decode_reading(std::string_view text);
std::vector<StepId> decode_steps(std::string_view text);

std::set<std::string> decode_names(std::string_view text);
/// These leave out the pods and devices that the fleet no longer has.
Workload decode_workload(std::string_view text, const Fleet& fleet);
Wish decode_wish(std::string_view text, const Fleet& fleet);
std::shared_ptr<const Policy> decode_policy(std::string_view text);

using Replanned = decltype(PodRecord::replanned);
/// These two are empty text if they hold nothing.
std::string encode(const Marks& marks);
std::string encode(const Replanned& replanned);
std::string encode(const std::vector<Figure>& figures);
std::string encode(const std::vector<Standing>& standings);
Marks decode_marks(std::string_view text);
Replanned decode_replanned(std::string_view text);

using Configurations = decltype(PodRecord::configurations);
std::string encode(const Configurations& configurations);
Configurations decode_configurations(std::string_view text);
std::vector<Figure> decode_figures(std::string_view text);
std::vector<Standing> decode_standings(std::string_view text);

}  // namespace podwave::db
