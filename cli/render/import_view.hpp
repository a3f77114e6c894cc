#pragma once

#include "cli/render/console.hpp"
#include "plans/import/proposal.hpp"

namespace podwave::cli {

Lines describe_remarks(const importing::Remarks& remarks, Tone tone);
/// The difference, folded, and all else that a person should know before agreeing to it.
Lines describe_import(const importing::Proposal& proposal, const importing::SiteFiles& files, bool prunes);
/// One line, for the history.
std::string summarize_import(const importing::Proposal& proposal);
/// Leaves nothing out.
boost::json::object import_json(const importing::Proposal& proposal, const importing::SiteFiles& files,
                                bool was_written);

}  // namespace podwave::cli
