// Changes to the heap that V8's public API has no call for.
#pragma once

#include <v8.h>

#include "runtime/engine/compiled_functions.h"

namespace evpack {

// Moves the queue's tasks and the targets of WeakRefs to where runtime/engine/bindings/resumption.cc finds them.
// False if a task is one that a snapshot cannot hold.
bool save_for_resumption();

// Drops the bytecode of every function that is not suspended. Most of it only ran to load its module.
void discard_bytecode();
// The part of that which leaves the bytecode.
void forget_past_calls();

void compile_functions(const FunctionSet& functions);
FunctionSet all_functions();

// The scripts in which a line's number has been asked for, with the functions whose positions were.
FunctionSet located_functions();
// Works those out ahead, so that a stack trace needs no source text.
void prepare_positions(const FunctionSet& functions);

// V8 can work these out again from a source.
void discard_line_tables();
void discard_parser_hints();

// Undoes what would keep V8 from saving the heap, or from saving the same bytes each time.
void make_savable();
// The addresses outside the heap that may be saved, up to a 0. V8 keeps the pointer.
void set_external_references(const intptr_t* references);

// Since V8 started, garbage too.
size_t bytes_allocated();

}  // namespace evpack
