#pragma once

#include "cli/usage/outline.hpp"

// What is installed beside the program. It is made from the commands' own declarations, so that it lacks none.
namespace podwave::cli {

std::string man_page(const Outline& outline);
std::string bash_completion(const Outline& outline);
std::string zsh_completion(const Outline& outline);

}  // namespace podwave::cli
