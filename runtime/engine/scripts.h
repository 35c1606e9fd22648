// The current isolate's scripts and their functions, by names and numbers that are the same in each process.
#pragma once

#include <src/objects/script.h>
#include <src/objects/shared-function-info.h>

#include <string>
#include <vector>

namespace evpack {

std::vector<v8::internal::Handle<v8::internal::Script>> scripts();
std::vector<v8::internal::Handle<v8::internal::SharedFunctionInfo>> functions_of(
    v8::internal::Tagged<v8::internal::Script> script);

std::string name_of(v8::internal::Tagged<v8::internal::Script> script);
int number_of(v8::internal::Tagged<v8::internal::SharedFunctionInfo> function);

}  // namespace evpack
