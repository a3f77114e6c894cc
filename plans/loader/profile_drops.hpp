#pragma once

#include "plans/loader/tree.hpp"

namespace podwave::loader {

/// Takes out of a profile the roles, components and steps of its `base` for which it says `none`, and the steps that
/// were there only for those. A step that is dropped passes its `after` on. The profile has inherited already.
void drop_unwanted(Node& profile, const Node& base);

}  // namespace podwave::loader
