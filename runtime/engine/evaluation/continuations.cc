#include "runtime/engine/evaluation/continuations.h"

#include <src/objects/js-generator-inl.h>
#include <src/objects/js-promise-inl.h>
#include <src/objects/promise-inl.h>

#include <set>

#include "runtime/engine/evaluation/frames.h"

namespace evpack {
namespace {

using namespace proof;

// For the handler of an `await`, that of the function which waits.
std::string script_of(i::Tagged<i::JSFunction> function) {
  const i::Tagged<i::Context> scope = function->context();
  if (scope->IsAwaitContext() && i::IsJSGeneratorObject(scope->extension()))
    function = i::Cast<i::JSGeneratorObject>(scope->extension())->function();
  const auto script = function->shared()->script();
  return i::IsScript(script) ? text_of(i::Cast<i::Script>(script)->name()) : "";
}

}  // namespace

std::vector<v8::Local<v8::Value>> take_continuations(const std::function<bool(std::string_view script)>& is_wanted) {
  const auto objects = all_in_heap<i::JSPromise, i::JSAsyncFunctionObject>();
  // These settle once the function that made them has been resumed.
  std::set<i::Address> results;
  for (const auto object : objects) {
    if (i::Tagged<i::JSAsyncFunctionObject> call; i::TryCast(*object, &call) && is_wanted(script_of(call->function())))
      results.insert(call->promise().ptr());
  }
  std::vector<v8::Local<v8::Value>> continuations;
  for (const auto object : objects) {
    i::Tagged<i::JSPromise> promise;
    if (!i::TryCast(*object, &promise) || promise->status() != v8::Promise::kPending || results.contains(promise.ptr()))
      continue;
    i::Tagged<i::PromiseReaction> reaction;
    for (i::Tagged<i::Object> next = promise->reactions(); i::TryCast(next, &reaction); next = reaction->next()) {
      i::Tagged<i::JSFunction> handler;
      if (!i::TryCast(reaction->fulfill_handler(), &handler) || !is_wanted(script_of(handler))) continue;
      continuations.push_back(to_local(handler));
      reaction->set_fulfill_handler(i::ReadOnlyRoots(engine()).undefined_value());
      reaction->set_reject_handler(i::ReadOnlyRoots(engine()).undefined_value());
    }
  }
  return continuations;
}

}  // namespace evpack
