#include "runtime/engine/module_imports.h"

#include "src/api/api-inl.h"
#include "src/objects/module-inl.h"
#include "src/objects/source-text-module-inl.h"

namespace evpack {

std::optional<std::vector<v8::Local<v8::String>>> imported_names(v8::Local<v8::Module> module, int request_index) {
  namespace i = v8::internal;
  const i::DisallowGarbageCollection no_gc;
  const auto info = i::Cast<i::SourceTextModule>(*v8::Utils::OpenDirectHandle(*module))->info();
  const auto entries_in = [&](i::Tagged<i::FixedArray> list) {
    std::vector<i::Tagged<i::SourceTextModuleInfoEntry>> entries;
    for (uint32_t index = 0; index < list->ulength().value(); index++) {
      const auto entry = i::Cast<i::SourceTextModuleInfoEntry>(list->get(index));
      if (entry->module_request() == request_index) entries.push_back(entry);
    }
    return entries;
  };
  if (!entries_in(info->namespace_imports()).empty() || !entries_in(info->special_exports()).empty()) {
    return std::nullopt;
  }
  std::vector<v8::Local<v8::String>> names;
  for (const auto entry : entries_in(info->regular_imports())) {
    names.push_back(
        v8::Utils::ToLocal(i::direct_handle(i::Cast<i::String>(entry->import_name()), i::Isolate::Current())));
  }
  return names;
}

}  // namespace evpack
