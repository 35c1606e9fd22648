// Counts how often each function and block runs, with V8's debugger.

#include "runtime/binding/binding.h"
#include "src/debug/debug-interface.h"

namespace evpack {
namespace {

using v8::debug::Coverage;
using v8::debug::CoverageMode;

// Only functions that are compiled afterwards have their blocks counted.
void set_counting(bool is_on) {
  Coverage::SelectMode(isolate(), is_on ? CoverageMode::kBlockCount : CoverageMode::kBestEffort);
}

Record range_of(const auto& part) {
  return Record().set("startOffset", part.StartOffset()).set("endOffset", part.EndOffset()).set("count", part.Count());
}

Record describe(const Coverage::FunctionData& function) {
  std::vector<Record> ranges = {range_of(function)};
  for (size_t i = 0; i < function.BlockCount(); i++) ranges.push_back(range_of(function.GetBlockData(i)));
  return Record()
      .set("functionName", function.Name().FromMaybe(v8::String::Empty(isolate())))
      .set("ranges", std::move(ranges))
      .set("isBlockCoverage", function.HasBlockCoverage());
}

// The DevTools protocol's ScriptCoverage, for each script. The counts start again from zero.
std::vector<Record> take() {
  const Coverage coverage = Coverage::CollectPrecise(isolate());
  std::vector<Record> scripts;
  for (size_t i = 0; i < coverage.ScriptCount(); i++) {
    const Coverage::ScriptData script = coverage.GetScriptData(i);
    std::vector<Record> functions;
    functions.reserve(script.FunctionCount());
    for (size_t j = 0; j < script.FunctionCount(); j++) functions.push_back(describe(script.GetFunctionData(j)));
    scripts.push_back(Record()
                          .set("scriptId", std::to_string(script.GetScript()->Id()))
                          .set("url", script.GetScript()->Name().FromMaybe(v8::String::Empty(isolate())))
                          .set("functions", std::move(functions)));
  }
  return scripts;
}

}  // namespace

EVPACK_BINDINGS(coverage, effect<set_counting>("setCounting"), effect<take>("take"));

}  // namespace evpack
