#include "runtime/engine/evaluation/module_uses.h"

#include <src/objects/js-generator-inl.h>
#include <src/objects/source-text-module-inl.h>

#include "runtime/engine/bindings/resumption.h"
#include "runtime/vm/slot.h"

namespace evpack::proof {
namespace {

using Kind = Footprint::Kind;
using Module = i::Handle<i::Module>;

Module module_of(Any record) {
  const auto slot = slot_value<v8::Data>(to_local(*record).As<v8::Object>());
  return i::Cast<i::Module>(v8::Utils::OpenHandle(*slot));
}

void use_status(Module module, Footprint& footprint, int last_told_apart = i::Module::kErrored) {
  footprint.use(Kind::kModule, module, hold(i::Smi::FromInt(last_told_apart)));
}

void use_fields(Any object, int start, int end, Footprint& footprint) {
  for (int offset = start; offset < end; offset += i::kTaggedSize)
    footprint.use(Kind::kField, object, hold(i::Smi::FromInt(offset)));
}

// V8 is to fill or empty a list in place. It gets a copy, so that the old one can be put back.
template <class List>
i::Tagged<List> copy_of(i::Tagged<List> list) {
  return i::Cast<List>(*engine()->factory()->CopyFixedArray(i::handle(i::Cast<i::FixedArray>(list), engine())));
}

void prepare_for_linking(Module module, Footprint& footprint) {
  if (!footprint.is_shared(hold(module->exports()))) return;
  note_fields(module, footprint);
  const auto exports = copy_of(module->exports());
  module->set_exports(exports);
  if (!i::IsSourceTextModule(*module)) return;
  const auto source = i::Cast<i::SourceTextModule>(module);
  using Source = i::SourceTextModule;
  for (const auto& [get, set] : {std::pair(&Source::requested_modules, &Source::set_requested_modules),
                                 std::pair(&Source::regular_exports, &Source::set_regular_exports),
                                 std::pair(&Source::regular_imports, &Source::set_regular_imports)}) {
    const auto copy = copy_of(((**source).*get)());
    ((**source).*set)(copy, i::UPDATE_WRITE_BARRIER);
  }
}

bool is_parked(i::Tagged<i::Object> generator) {
  const auto parked = i::Cast<i::FixedArray>(*v8::Utils::OpenHandle(*context()->GetEmbedderDataV2(kParkedFramesSlot)));
  return std::ranges::any_of(std::views::iota(0U, parked->ulength().value()),
                             [&](uint32_t index) { return parked->get(index) == generator; });
}

void prepare_for_running(i::Handle<i::SourceTextModule> module, Footprint& footprint) {
  if (module->has_toplevel_await()) return footprint.refuse("an `await` at the top level");
  if (is_parked(module->code())) return footprint.refuse("the module that holds the stop");
  const i::Handle<i::JSGeneratorObject> generator(i::Cast<i::JSGeneratorObject>(module->code()), engine());
  use_fields(generator, i::JSObject::kHeaderSize, i::JSObject::GetHeaderSize(generator->map()), footprint);
  const auto registers = copy_of(generator->parameters_and_registers());
  generator->set_parameters_and_registers(registers);
}

void note_evaluation(Module root, Footprint& footprint) {
  absl::flat_hash_set<uint64_t> seen;
  for (std::vector<Module> pending{root}; !pending.empty();) {
    const Module module = pending.back();
    pending.pop_back();
    if (!seen.insert(footprint.identity_of(module)).second) continue;
    use_status(module, footprint);
    if (module->status() == i::Module::kEvaluatingAsync) return footprint.refuse("an `await` at the top level");
    if (module->status() != i::Module::kLinked) continue;
    note_fields(module, footprint);
    if (!i::IsSourceTextModule(*module)) continue;
    const auto source = i::Cast<i::SourceTextModule>(module);
    prepare_for_running(source, footprint);
    const auto requested = source->requested_modules();
    for (uint32_t index = 0; index < requested->ulength().value(); index++) {
      if (i::IsModule(requested->get(index))) pending.emplace_back(i::Cast<i::Module>(requested->get(index)), engine());
    }
  }
}

}  // namespace

void note_fields(Module module, Footprint& footprint) {
  use_status(module, footprint);
  use_status(module, footprint, i::Module::kLinked);
  use_fields(module, i::kTaggedSize, module->Size(), footprint);
}

void note_module_uses(std::string_view name, const BuiltinCall& call, Footprint& footprint) {
  if (name == "compile" || name == "createSynthetic") {
    for (const Any input : call.inputs | std::views::drop(1)) footprint.use_whole(input);
    return;
  }
  if (name == "createSlotClass" || name == "createCachedData") return footprint.refuse("an ES module");
  const Module module = module_of(call.argument(0));
  if (name == "evaluate") return note_evaluation(module, footprint);
  use_status(module, footprint, name == "status" || name == "error" ? i::Module::kErrored : i::Module::kLinked);
  // The loader asks about each module before it links it.
  if (module->status() == i::Module::kUnlinked && footprint.is_shared(module)) prepare_for_linking(module, footprint);
  if (name == "setExport") footprint.use_export(module, call.argument(1));
}

}  // namespace evpack::proof
