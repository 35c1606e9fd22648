#include "packer/build/assemble.h"

#include <absl/strings/escaping.h>
#include <unistd.h>

#include <fstream>

#include "compiler/typescript/compiler.h"
#include "packer/build/comments.h"
#include "packer/build/target_tool.h"
#include "packer/payload/archive_writer.h"
#include "packer/payload/elf.h"
#include "packer/payload/runtime_packing.h"
#include "packer/snapshot/base_snapshot.h"
#include "packer/snapshot/child.h"
#include "runtime/binding/convert.h"
#include "runtime/core/stdlib.h"
#include "runtime/engine/available_locales.h"
#include "runtime/payload/code_checksum.h"
#include "runtime/payload/packed_runtime.h"
#include "runtime/payload/payload.h"
#include "runtime/resolve/json_tree.h"
#include "runtime/system/setup.h"
#include "runtime/thread/js_thread.h"

namespace evpack {
namespace {

namespace fs = std::filesystem;

// The first part of ICU's data may be read at start. The others are rarely read, and larger blocks compress better.
constexpr size_t kBasicLocaleBlockSize = 32 << 10;

std::string read_file(const fs::path& path) {
  std::string contents(fs::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(contents.data(), static_cast<std::streamsize>(contents.size()));
  return contents;
}

std::string sealed(std::string executable) {
  seal_code(executable);
  return executable;
}

ArchiveItem module_item(const std::string& id, const fs::path& file) {
  const std::string_view prologue = file.extension() == ".json" ? "module.exports = " : "";
  return {std::string(kStdlibSourcePrefix) + id, std::string(prologue) + read_file(file)};
}

// WebAssembly compresses a third better as bytes than in base64, and Buffer.from() takes either.
void move_out_webassembly(const std::string& id, std::vector<ArchiveItem>& items) {
  constexpr std::string_view kCall = ".from(";
  std::string& source = items.back().contents;
  const size_t call = source.find(absl::StrCat(kCall, "\"AGFzbQ"));
  if (call == std::string::npos) return;
  const size_t open = call + kCall.size();
  const size_t close = source.find('"', open + 1);
  std::string bytes;
  if (!absl::Base64Unescape(std::string_view(source).substr(open + 1, close - open - 1), &bytes))
    throw std::runtime_error(id + ": its WebAssembly is not plain base64");
  source.replace(open, close + 1 - open, absl::StrCat("binding('stdlib').webAssemblyOf('", id, "')"));
  items.push_back({absl::StrCat(kStdlibWebAssemblyPrefix, id), std::move(bytes)});
}

std::vector<fs::path> scripts_under(const fs::path& path) {
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> scripts;
  for (const fs::path& file : fs::recursive_directory_iterator(path)) {
    if (file.extension() == ".js" || file.extension() == ".cjs") scripts.push_back(file);
  }
  return scripts;
}

std::vector<ArchiveItem> stdlib_sources(const fs::path& project) {
  const fs::path stdlib = project / "stdlib";
  std::vector<ArchiveItem> items{module_item("internal/vendor", stdlib / "vendor.json")};
  for (const fs::path& file : scripts_under(stdlib)) {
    items.push_back(module_item(file.lexically_relative(stdlib).replace_extension(), file));
    items.back().contents = without_comment_lines(items.back().contents);
  }
  // {"package": ["file or folder", ...], ...}
  const JsonReading vendor = read_json(read_file(stdlib / "vendor.json"), 2);
  if (!vendor.is_whole) throw std::runtime_error("stdlib/vendor.json is not a JSON object of lists");
  const fs::path packages = project / "node_modules";
  for (const Json& package : vendor.root.items) {
    for (const Json& listed : package.items) {
      for (const fs::path& file : scripts_under(packages / package.key / listed.text)) {
        const std::string id = "vendor" / file.lexically_relative(packages);
        items.push_back(module_item(id, file));
        move_out_webassembly(id, items);
      }
    }
  }
  return items;
}

// The best compression takes seconds, so the archive that `compress` makes of a file is kept beside it.
std::string made_once(const fs::path& file, std::string_view kind, auto compress) {
  const fs::path kept = std::format("{}.{}.{}.evpack", file.string(), Archive::kVersion, kind);
  if (!fs::exists(kept) || fs::last_write_time(kept) < fs::last_write_time(file)) {
    const fs::path temporary = std::format("{}.{}", kept.string(), getpid());
    std::ofstream(temporary, std::ios::binary) << compress(read_file(file));
    fs::rename(temporary, kept);
  }
  return read_file(kept);
}

std::string compressed_once(const fs::path& file, size_t block_size) {
  return made_once(file, std::to_string(block_size), [&](std::string contents) {
    return write_archive({{.name = file.filename(), .contents = std::move(contents), .block_size = block_size}},
                         kBestCompression);
  });
}

std::vector<ArchiveItem> typescript_compiler(const fs::path& project) {
  const fs::path library = project / "node_modules/typescript-6/lib";
  const std::vector<ArchiveItem> scripts = {{"driver.js", read_file(project / "compiler/typescript/driver.js")},
                                            {"emit.js", read_file(project / "compiler/typescript/emit.js")},
                                            {"lib.es5.d.ts", read_file(library / "lib.es5.d.ts")}};
  return {nested(kTypeScriptScriptsSection, write_archive(scripts)),
          nested(kTypeScriptCompilerSection, compressed_once(library / "typescript.js", Archive::kMaxBlockSize))};
}

// A cache is tied to V8's flags, so this runs with a launch's.
std::vector<ArchiveItem> code_caches() {
  initialize_engine();
  const JsThread thread(base_snapshot(), true);
  std::vector<ArchiveItem> caches;
  for (const Archive::Entry& entry : stdlib_archive().entries_with_prefix(kStdlibSourcePrefix)) {
    const std::string id(stdlib_archive().name(entry).substr(kStdlibSourcePrefix.size()));
    const v8::HandleScope handles(isolate());
    const v8::TryCatch failure(isolate());
    try {
      const std::unique_ptr<v8::ScriptCompiler::CachedData> cache(
          v8::ScriptCompiler::CreateCodeCacheForFunction(compile_stdlib(id, true)));
      caches.push_back({std::string(kStdlibCachePrefix) + id, {cache->data, cache->data + cache->length}});
    } catch (const PendingException&) {
      throw std::runtime_error(std::format("{}:{}: {}", id, failure.Message()->GetLineNumber(context()).FromMaybe(0),
                                           *v8::String::Utf8Value(isolate(), failure.Exception())));
    }
  }
  return caches;
}

}  // namespace

void assemble_tool(const fs::path& project, const fs::path& static_runtime, const fs::path& icu_data,
                   const fs::path& output) {
  std::vector<ArchiveItem> stdlib = stdlib_sources(project);
  std::vector<ArchiveItem> sections{nested(section::kStdlib, write_archive(stdlib, kQuickestCompression))};

  // A process can start V8 once, and the two steps need different flags.
  std::string snapshot = Child([&] {
                           const std::string sources_only = write_archive(sections);
                           replace_payload(sources_only);
                           return make_base_snapshot();
                         }).result_or_throw();
  sections.push_back({std::string(section::kBaseSnapshot), std::move(snapshot)});
  for (const std::string_view part : section::kLocaleData) {
    const size_t block_size = part == section::kLocaleData[0] ? kBasicLocaleBlockSize : Archive::kMaxBlockSize;
    sections.push_back(nested(part, compressed_once(icu_data / fs::path(part).filename(), block_size)));
  }
  const std::string without_caches = write_archive(sections);
  replace_payload(without_caches);
  stdlib.append_range(code_caches());
  for (auto& [name, locales] : list_available_locales()) stdlib.push_back({name, std::move(locales)});
  sections[0] = nested(section::kStdlib, write_archive(stdlib, kBestCompression));

  sections.append_range(typescript_compiler(project));
  sections.push_back(own_libraries_section());

  const auto archive_of_deferred_code = [](std::string_view linked) { return write_archive(deferred_code(linked)); };
  sections.push_back(nested(kDeferredCodeSection, made_once(static_runtime, "deferred", archive_of_deferred_code)));
  const std::string runtime = sealed(without_deferred_code(read_file(static_runtime)));
  const std::string no_payload(sizeof(uint64_t), '\0');
  const ExecutableImage without_symbols = attach_payload(runtime, no_payload);
  sections.push_back(nested(section::kStaticRuntime, {}));
  for (const std::string_view piece : without_symbols.pieces) sections.back().contents += piece;

  const std::string tool = sealed(read_file(executable_path()));
  const std::string tool_payload = write_archive(sections);
  const ExecutableImage image = attach_payload(tool, tool_payload, true);
  const fs::path temporary = output.string() + ".part";
  std::ofstream file(temporary, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  for (const std::string_view piece : image.pieces) file << piece;
  file.close();
  fs::permissions(temporary, fs::status(executable_path()).permissions());
  fs::rename(temporary, output);
}

}  // namespace evpack
