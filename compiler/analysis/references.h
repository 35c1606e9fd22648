// Finds every place where a module loads another, or uses a path that may lead to the app's files.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/analysis/classic.h"
#include "compiler/analysis/missing_apis.h"
#include "compiler/analysis/stdlib_areas.h"
#include "compiler/analysis/value.h"
#include "runtime/engine/syntax/syntax.h"

namespace evpack {

enum class Use : uint8_t {
  kRequire,
  kImport,
  kRequireResolve,
  kImportResolve,
  kRun,    // As a worker or a child process, or an argument of one.
  kRead,   // As data.
  kList,   // As a folder, to list it, or to copy it whatever it is.
  kProbe,  // To see whether it exists.
  kWrite,
  kGive,  // To code that the analysis does not see: as an argument, in a property or as a result.
  kPass,  // To a list or a function of the same module, so what is done with it is probably seen elsewhere.
};

inline bool is_load(Use use) { return use <= Use::kImportResolve; }

// A target with no root is a specifier if it is loaded. If not, it is a path from a folder that is not known.
struct Reference {
  Use use;
  Place target;
  Place importer;  // For a load: the file that it resolves from, or no root for the module itself.
  Certainty certainty = Certainty::kSometimes;
  uint32_t position = 0;
};

// A known path that the app's own code gives to something called Worker.
struct WorkerArgument {
  Place place;
  bool is_task;  // It is not the first argument, so the Worker is a library's, whose threads will load it.
};

struct ModuleFacts {
  std::vector<Reference> references;
  std::vector<WorkerArgument> worker_arguments;
  std::vector<std::string> words;  // The strings that could name a module, where the code does not load them itself.
  ClassicFacts classic;
  std::vector<MissingApiCall> missing_api_calls;
  StdlibAreas stdlib_areas;
  bool hands_out_require = false;
  bool changes_resolution = false;
  bool reads_whole_manifest = false;  // It needs more of a package.json than is usually kept.
};

// `path` is absolute. `is_own` tells the app's code from an installed package's.
ModuleFacts find_references(Syntax syntax, std::string_view path, bool is_own);

bool could_name_file(std::string_view text);

// The fields of a package.json that serve its developers, and may hold their secrets.
bool is_field_for_developers(std::string_view name);

}  // namespace evpack
