// Finds every place where a module loads another, or uses a path that leads to its own files.
#pragma once

#include <set>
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

struct Reference {
  Use use;
  Place target;
  Place importer;  // For a load: the file that it resolves from, or no root for the module itself.
  Certainty certainty = Certainty::kSometimes;
  uint32_t position = 0;
  std::string stored_as;    // The property or export that holds the path, or the function that returns it.
  std::string with_blanks;  // The target's text, if it has any blanks.
};

// Such as "logo.png" for the property `icon`, or for the first parameter of readAsset(). See blanks.h.
struct NamedText {
  std::string name;
  std::string text;

  auto operator<=>(const NamedText&) const = default;
};

struct ModuleFacts {
  std::vector<Reference> references;
  std::set<NamedText> named_texts;
  std::set<std::string, std::less<>>
      launch_names;                // Of the files and folders that it writes, or uses where it is launched.
  std::vector<std::string> words;  // The strings that could name a file or a package.
  ClassicFacts classic;
  std::vector<MissingApiCall> missing_api_calls;
  bool hands_out_require = false;
  bool changes_resolution = false;
  bool changes_folder = false;
  bool uses_path_of_caller = false;  // Through module.parent.
};

// `path` is absolute. `is_own` tells the app's code from an installed package's.
ModuleFacts find_references(Syntax syntax, std::string_view path, bool is_own);

bool could_name_file(std::string_view text);

}  // namespace evpack
