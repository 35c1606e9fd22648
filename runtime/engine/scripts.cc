#include "runtime/engine/scripts.h"

#include <src/execution/isolate.h>
#include <src/objects/objects-inl.h>

#include "runtime/engine/compiled_functions.h"

namespace evpack {

namespace i = v8::internal;

std::vector<i::Handle<i::Script>> scripts() {
  std::vector<i::Handle<i::Script>> all;
  i::Script::Iterator iterator(i::Isolate::Current());
  for (auto script = iterator.Next(); !script.is_null(); script = iterator.Next())
    all.push_back(i::handle(script, i::Isolate::Current()));
  return all;
}

std::vector<i::Handle<i::SharedFunctionInfo>> functions_of(i::Tagged<i::Script> script) {
  std::vector<i::Handle<i::SharedFunctionInfo>> all;
  i::SharedFunctionInfo::ScriptIterator iterator(i::Isolate::Current(), script);
  for (auto function = iterator.Next(); !function.is_null(); function = iterator.Next()) {
    all.push_back(i::handle(function, i::Isolate::Current()));
  }
  return all;
}

// Code from `new Function` has no name, but keeps its id across a fork.
std::string name_of(i::Tagged<i::Script> script) {
  return i::IsString(script->name()) ? i::Cast<i::String>(script->name())->ToStdString() : std::to_string(script->id());
}

int number_of(i::Tagged<i::SharedFunctionInfo> function) { return function->function_literal_id(v8::kRelaxedLoad); }

FunctionSet compiled_functions() {
  const i::HandleScope handles(i::Isolate::Current());
  FunctionSet compiled;
  for (const auto script : scripts()) {
    std::set<int>& numbers = compiled[name_of(*script)];
    for (const auto function : functions_of(*script)) {
      // A script's own body runs once, so it is compiled along with the script or has already run.
      if (function->is_compiled() && !function->is_toplevel() && !function->is_wrapped())
        numbers.insert(number_of(*function));
    }
  }
  return compiled;
}

}  // namespace evpack
