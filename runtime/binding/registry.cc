#include "runtime/binding/registry.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "runtime/binding/binding.h"
#include "runtime/binding/sandbox.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker names the ends of a section.
extern "C" const evpack::BindingModule __start_evpack_bindings[], __stop_evpack_bindings[];
extern "C" const evpack::ExternalReference __start_evpack_references[], __stop_evpack_references[];
// NOLINTEND(bugprone-reserved-identifier)

// From cmake/engine/patches/02-builtins-in-snapshots.patch.
extern "C" void evpack_wasm_promising(const v8::FunctionCallbackInfo<v8::Value>& info);

namespace evpack {
namespace {

EVPACK_REFERENCE(wasm_promising, evpack_wasm_promising);

std::span<const BindingModule> modules() { return {__start_evpack_bindings, __stop_evpack_bindings}; }

}  // namespace

v8::Local<v8::Object> load_binding(std::string_view name) {
  const auto module = std::ranges::find(modules(), name, &BindingModule::name);
  if (module == modules().end()) throw Error("", absl::StrCat("No such binding: ", name));
  const auto functions = v8::Object::New(isolate());
  for (const Binding& binding : module->bindings) {
    const auto shape =
        v8::FunctionTemplate::New(isolate(), binding.callback, {}, {}, 0, v8::ConstructorBehavior::kThrow,
                                  v8::SideEffectType::kHasSideEffect, binding.fast_call);
    Record(functions).set(binding.name, shape->GetFunction(context()));
  }
  return functions;
}

// Both flavours link the same objects in the same order, so their sections agree.
std::vector<intptr_t> binding_references() {
  std::vector<intptr_t> references;
  references.reserve(2048);
  for (const BindingModule& module : modules()) {
    for (const Binding& binding : module.bindings) {
      references.push_back(reinterpret_cast<intptr_t>(binding.callback));
      if (binding.fast_call != nullptr) references.push_back(reinterpret_cast<intptr_t>(binding.fast_call));
    }
  }
  for (const ExternalReference& reference : std::span(__start_evpack_references, __stop_evpack_references)) {
    references.push_back(reference.address());
  }
  return references;
}

void require_launch(std::string_view what) {
  if (!in_sandbox) return;
  sandbox->needs_launch({Need::Kind::kOther, what});
  throw SystemError(UV_ENOENT, "open");
}

std::string name_of_binding(v8::FunctionCallback callback) {
  for (const BindingModule& module : modules()) {
    const auto binding = std::ranges::find(module.bindings, callback, &Binding::callback);
    if (binding != module.bindings.end()) return absl::StrCat(module.name, ".", binding->name);
  }
  return {};
}

void detail::refuse_in_sandbox(v8::FunctionCallback callback, Access access) {
  const auto kind = access == Access::kEffect ? Need::Kind::kEffect : Need::Kind::kLaunchState;
  sandbox->needs_launch({kind, name_of_binding(callback)});
}

}  // namespace evpack
