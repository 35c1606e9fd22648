// Finds every place where a module loads another, or uses a path that leads to its own files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/analysis/classic.h"
#include "compiler/analysis/missing_apis.h"
#include "compiler/analysis/value.h"
#include "compiler/parse/syntax.h"

namespace evpack {

enum class Use : uint8_t {
  kRequire,
  kImport,
  kRequireResolve,
  kImportResolve,
  kRun,    // As a worker or a child process.
  kRead,   // As data.
  kProbe,  // To see whether it exists.
  kWrite,
  kEscape,  // Given to code that the analysis does not know.
  kPass,    // The same, but what is done with it is probably seen elsewhere.
};

inline bool is_load(Use use) { return use <= Use::kImportResolve; }

// Names that no property has. Paths are built on them where the code starts from the working directory, or from a
// folder that the analysis does not know, such as a parameter.
inline constexpr std::string_view kWorkingFolder = "(working folder)";
inline constexpr std::string_view kSomeFolder = "(some folder)";

struct Reference {
  Use use;
  Place target;
  Place importer;  // For a load: the file that it resolves from, or no root for the module itself.
  Certainty certainty = Certainty::kSometimes;
  uint32_t position = 0;
  std::string stored_as;  // The property or export that holds the path, or the function that builds on it.
};

// A call such as readAsset("logo.png"), which may be of a helper that another module defines.
struct NamedCall {
  std::string function;
  std::string argument;
};

struct ModuleFacts {
  std::vector<Reference> references;
  std::vector<NamedCall> named_calls;
  std::vector<std::string> words;  // The strings that could name a file or a package.
  ClassicFacts classic;
  std::vector<MissingApiCall> missing_api_calls;
  bool hands_out_require = false;
  bool changes_resolution = false;
  bool uses_path_of_caller = false;  // Through module.parent.
};

ModuleFacts find_references(Syntax syntax, std::string_view file_name);

bool could_name_file(std::string_view text);

}  // namespace evpack
