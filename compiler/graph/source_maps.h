// Carries the source maps of the app's own modules, but only if the app reads them: they hold its original source.
#pragma once

#include "compiler/graph/carrier.h"

namespace evpack {

class SourceMaps {
 public:
  SourceMaps(ModuleGraph& graph, Carrier& carrier) : graph_(graph), carrier_(carrier) {}

  // Call it again when more modules have been scanned.
  void carry_if_used();

 private:
  void carry_map_of(Module& module);

  ModuleGraph& graph_;
  Carrier& carrier_;
  bool are_used_ = false;
  size_t searched_modules_ = 0;
  size_t served_modules_ = 0;
};

}  // namespace evpack
