// V8's ES modules, each held in the slot of a ModuleRecord (internal/modules/record), whose methods V8 calls back.

#include "runtime/binding/binding.h"
#include "runtime/binding/registry.h"
#include "runtime/engine/module_imports.h"
#include "runtime/modules/callbacks.h"
#include "runtime/vm/compile.h"
#include "runtime/vm/context.h"
#include "runtime/vm/slot.h"

namespace evpack {

template <>
struct FromJs<v8::Local<v8::Module>> {
  static v8::Local<v8::Module> read(v8::Local<v8::Value> record) {
    const auto value = slot_value<v8::Data>(from_js<v8::Local<v8::Object>>(record));
    if (!value->IsModule()) throw_wrong_type("a module");
    return value.As<v8::Module>();
  }
};

namespace {

using v8::Local;
using v8::MaybeLocal;
using Module = Local<v8::Module>;
using Object = Local<v8::Object>;
using Value = Local<v8::Value>;

// No C++ exception may unwind through V8.
template <class Body>
auto from_engine(Body body) -> decltype(body()) {
  try {
    return body();
  } catch (...) {
    throw_caught_in_js();
    return decltype(body())();
  }
}

// A module cannot be the key of a JavaScript map, but its hash can.
Object record_of(Module module) {
  const Value candidates = call_js(Env::current().hook("modules.recordsWithHash"), module->GetIdentityHash());
  for (const Object record : from_js<std::vector<Object>>(candidates)) {
    if (from_js<Module>(record) == module) return record;
  }
  throw Error("ERR_INTERNAL_ASSERTION", "A module has lost its record. This is a bug in evpack.");
}

Value call_record(Module module, std::string_view method, Value argument = v8::Undefined(isolate())) {
  const Object record = record_of(module);
  return check(property<Local<v8::Function>>(record, method)->Call(context(), record, 1, &argument));
}

// The array holds a key and a value in every `stride` items.
Object attributes_of(Local<v8::FixedArray> items, int stride) {
  const Object attributes = v8::Object::New(isolate(), v8::Null(isolate()), nullptr, nullptr, 0);
  for (int i = 0; i < items->Length(); i += stride) {
    check(attributes->Set(context(), items->Get(i).As<v8::Value>(), items->Get(i + 1).As<v8::Value>()));
  }
  return attributes;
}

const char* phase_name(v8::ModuleImportPhase phase) {
  return phase == v8::ModuleImportPhase::kSource ? "source" : "evaluation";
}

MaybeLocal<v8::Module> dependency_at(Local<v8::Context> /*context*/, size_t index, Module importer) {
  return from_engine([&] { return from_js<Module>(call_record(importer, "dependencyAt", to_js(index))); });
}

MaybeLocal<v8::Object> source_at(Local<v8::Context> /*context*/, size_t index, Module importer) {
  return from_engine([&] { return from_js<Object>(call_record(importer, "sourceAt", to_js(index))); });
}

MaybeLocal<v8::Value> evaluate_synthetic(Local<v8::Context> realm, Module module) {
  return from_engine([&]() -> Value {
    call_record(module, "fillExports");
    const auto resolver = check(v8::Promise::Resolver::New(realm));
    check(resolver->Resolve(realm, v8::Undefined(isolate())));
    return resolver->GetPromise();
  });
}

void initialize_meta(Local<v8::Context> /*context*/, Module module, Object meta) {
  from_engine([&] { call_record(module, "initializeMeta", meta); });
}

MaybeLocal<v8::Promise> import_with_phase(Local<v8::Context> realm, Local<v8::Data> host_options, Value referrer,
                                          Local<v8::String> specifier, v8::ModuleImportPhase phase,
                                          Local<v8::FixedArray> attributes) {
  return from_engine([&] {
    const auto options = host_options.As<v8::FixedArray>();
    const Value importer_id = options->Length() == 1 ? options->Get(0).As<v8::Value>() : Value();
    const Value result = call_js(Env::current().hook("modules.import"), specifier, referrer,
                                 attributes_of(attributes, 2), phase_name(phase), importer_id, sandbox_of(realm));
    if (realm == context()) return from_js<Local<v8::Promise>>(result);
    const auto resolver = check(v8::Promise::Resolver::New(realm));
    check(resolver->Resolve(realm, result));
    return resolver->GetPromise();
  });
}

MaybeLocal<v8::Promise> import_namespace(Local<v8::Context> realm, Local<v8::Data> host_options, Value referrer,
                                         Local<v8::String> specifier, Local<v8::FixedArray> attributes) {
  return import_with_phase(realm, host_options, referrer, specifier, v8::ModuleImportPhase::kEvaluation, attributes);
}

Local<v8::Function> create_slot_class() {
  const auto slot = v8::FunctionTemplate::New(isolate());
  slot->InstanceTemplate()->SetInternalFieldCount(1);
  return check(slot->GetFunction(context()));
}

// This and create_synthetic() return the module's hash.
int compile(Object record, Local<v8::String> text, Object options, Value sandbox) {
  const v8::Context::Scope scope(context_of(sandbox));
  CompileRequest request(text, options, /*is_module=*/true);
  const Module module =
      with_error_place([&] { return v8::ScriptCompiler::CompileModule(isolate(), request.source(), request.flags()); });
  if (request.was_cache_rejected()) throw Error("ERR_VM_MODULE_CACHED_DATA_REJECTED", "cachedData buffer was rejected");
  fill_slot(record, module);
  return module->GetIdentityHash();
}

int create_synthetic(Object record, Local<v8::String> name, const std::vector<Local<v8::String>>& export_names) {
  const Module module = v8::Module::CreateSyntheticModule(isolate(), name, {export_names.data(), export_names.size()},
                                                          evaluate_synthetic);
  fill_slot(record, module);
  return module->GetIdentityHash();
}

void set_export(Module module, Local<v8::String> name, Value value) {
  check(module->SetSyntheticModuleExport(isolate(), name, value));
}

std::vector<Record> requests(Module module) {
  const Local<v8::FixedArray> items = module->GetModuleRequests();
  std::vector<Record> list;
  for (int i = 0; i < items->Length(); i++) {
    const auto request = items->Get(i).As<v8::ModuleRequest>();
    list.emplace_back()
        .set("specifier", request->GetSpecifier())
        .set("attributes", attributes_of(request->GetImportAttributes(), 3))
        .set("phase", phase_name(request->GetPhase()));
  }
  return list;
}

void instantiate(Module module, Value sandbox) {
  v8::TryCatch caught(isolate());
  if (module->InstantiateModule(context_of(sandbox), dependency_at, source_at).IsNothing()) rethrow_with_place(caught);
}

Value evaluate(Module module, Value sandbox, std::optional<uint32_t> timeout, bool break_on_sigint) {
  const Local<v8::Context> caller = context();
  return run_in_context(sandbox, {timeout, break_on_sigint}, [&](Local<v8::Context> realm) -> MaybeLocal<v8::Value> {
    Local<v8::Value> done;
    if (!module->Evaluate(realm).ToLocal(&done)) return {};
    if (realm->GetMicrotaskQueue() == caller->GetMicrotaskQueue()) return done;
    // Awaiting the context's own promise would queue a job there, after its queue has been emptied for the last time.
    Local<v8::Promise::Resolver> outer;
    if (!v8::Promise::Resolver::New(caller).ToLocal(&outer) || outer->Resolve(caller, done).IsNothing()) return {};
    return outer->GetPromise();
  });
}

v8::Module::Status status(Module module) { return module->GetStatus(); }
bool is_unlinked(Module module) { return status(module) == v8::Module::kUninstantiated; }
Value namespace_of(Module module) { return module->GetModuleNamespace(); }
Value error_of(Module module) { return module->GetException(); }
Value is_graph_async(Module module) { return to_js(module->IsGraphAsync()); }
Value has_top_level_await(Module module) { return to_js(module->HasTopLevelAwait()); }

OwnedBytes create_cached_data(Module module) {
  return take_code_cache(v8::ScriptCompiler::CreateCodeCache(module->GetUnboundModuleScript()));
}

std::vector<std::string> stalled_awaits(Module module) {
  std::vector<std::string> places;
  if (!module->IsSourceTextModule()) return places;
  for (const auto message : module->GetStalledTopLevelAwaitMessages(isolate()).second) {
    places.push_back(describe_place(message));
  }
  return places;
}

}  // namespace

void install_module_callbacks(v8::Isolate* isolate) {
  isolate->SetHostImportModuleDynamicallyCallback(import_namespace);
  isolate->SetHostImportModuleWithPhaseDynamicallyCallback(import_with_phase);
  isolate->SetHostInitializeImportMetaObjectCallback(initialize_meta);
}

EVPACK_REFERENCE(synthetic_module, evaluate_synthetic);

EVPACK_BINDINGS(esm, pure<create_slot_class>("createSlotClass"), pure<compile>("compile"),
                pure<create_synthetic>("createSynthetic"), pure<set_export>("setExport"), pure<requests>("requests"),
                pure<imported_names>("importedNames"), pure<instantiate>("instantiate"), pure<evaluate>("evaluate"),
                pure<status>("status"), pure<is_unlinked>("isUnlinked"), pure<namespace_of>("namespace"),
                pure<error_of>("error"), pure<is_graph_async>("isGraphAsync"),
                pure<has_top_level_await>("hasTopLevelAwait"), pure<stalled_awaits>("stalledAwaits"),
                effect<create_cached_data>("createCachedData"));

}  // namespace evpack
