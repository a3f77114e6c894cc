#pragma once

#include <string>
#include <vector>

#include "plans/loader/document.hpp"

// What the files that read a profile share.
namespace podwave::loader {

/// These keep the place where a thing was written, for the checks that need the whole profile.
struct WrittenComponent {
  Component component;
  Value with;
};

struct WrittenStep {
  StepSpec spec;
  Value entry;
  Fields fields;
};

/// `name` as it is known outside `group`.
std::string qualified(std::string_view group, std::string_view name);
Settings read_settings(const Value& with);

/// Group by group, each in the file's order. `profile` has its roles and components.
std::vector<WrittenStep> read_steps(const Value& groups, const Profile& profile);
/// Checks what the steps say of each other, and puts each after those that it names.
std::vector<StepSpec> order_steps(const std::vector<WrittenStep>& steps);

/// Null, and reported, unless `name` is an operation of that kind.
const OperationInfo* find_operation(const Value& name, OperationInfo::Kind kind, const Operations& operations);
void check_operations(const Profile& profile, const Value& roles, const std::vector<WrittenStep>& steps,
                      const std::vector<WrittenComponent>& components, const Operations& operations);

Profile read_profile(Document& document, const Profiles& known, const Operations* operations);

}  // namespace podwave::loader
