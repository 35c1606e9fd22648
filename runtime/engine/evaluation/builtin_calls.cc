#include "runtime/engine/evaluation/builtin_calls.h"

#include <src/codegen/external-reference.h>
#include <src/execution/frame-constants.h>
#include <src/objects/js-function-inl.h>

#include "runtime/engine/breakpoints.h"

namespace evpack::proof {
namespace {

using Layout = i::StandardFrameConstants;

i::Address v8s_question() { return i::ExternalReference::debug_break_at_entry_function().address(); }
i::Address v8s_handler() { return i::Runtime::FunctionForId(i::Runtime::kDebugBreakAtEntry)->entry; }

}  // namespace

BuiltinCalls::BuiltinCalls(std::function<bool(const BuiltinCall&)> before) : before_(std::move(before)) {
  current_ = this;
  const i::HandleScope handles(engine());
  for (const auto function : all_in_heap<i::JSFunction>()) {
    // The closures of V8's, such as a promise's resolve(), share code that cannot be changed.
    if (!function->shared()->IsApiFunction() &&
        !(function->shared()->HasBuiltinId() && i::IsNativeContext(function->context())))
      continue;
    function->UpdateCode(engine(), *BUILTIN_CODE(engine(), DebugBreakTrampoline));
    functions_.push_back(keep(*function));
  }
  breakpoints::redirect_calls(v8s_question(), reinterpret_cast<i::Address>(wants_report));
  breakpoints::redirect_calls(v8s_handler(), reinterpret_cast<i::Address>(report));
}

BuiltinCalls::~BuiltinCalls() {
  breakpoints::redirect_calls(reinterpret_cast<i::Address>(wants_report), v8s_question());
  breakpoints::redirect_calls(reinterpret_cast<i::Address>(report), v8s_handler());
  const i::HandleScope handles(engine());
  for (const auto& kept : functions_) {
    const auto function = open<i::JSFunction>(kept);
    function->UpdateCode(engine(), function->shared()->GetCode(engine()));
  }
  current_ = nullptr;
}

// V8 takes any small integer for yes. With a constant, the linker would merge this with another function in V8's table.
i::Address BuiltinCalls::wants_report(i::Isolate* /*isolate*/, i::Address /*function*/) {
  return i::Smi::FromInt(current_ != nullptr ? 1 : 0).ptr();
}

// Returns the code to go on with.
i::Address BuiltinCalls::report(int /*count*/, i::Address* arguments, i::Isolate* isolate) {
  const i::HandleScope handles(isolate);
  const auto function = i::Cast<i::JSFunction>(i::Tagged<i::Object>(arguments[0]));
  BuiltinCall call{i::handle(function->shared(), isolate), {}, breakpoints::innermost_frame(isolate).address()};
  const auto* inputs = reinterpret_cast<const i::Address*>(call.frame + Layout::kCallerSPOffset);
  const auto count = *reinterpret_cast<const int32_t*>(call.frame + Layout::kArgCOffset);
  for (const i::Address input : std::span(inputs, count)) call.inputs.push_back(hold(i::Tagged<i::Object>(input)));
  // A constructor has none yet.
  if (i::IsAnyHole(*call.receiver())) call.inputs[0] = isolate->factory()->undefined_value();
  return current_->before_(call) ? call.function->GetCode(isolate).ptr() : isolate->TerminateExecution().ptr();
}

}  // namespace evpack::proof
