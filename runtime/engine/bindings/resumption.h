// What an evaluated snapshot leaves for its launch to finish, where JavaScript cannot reach.
#pragma once

#include <cstdint>

namespace evpack {

// Slots of the main context's embedder data. Each is undefined or a FixedArray.
inline constexpr int kSavedMicrotasksSlot = 2;
// For each: a scope, a list or an object; a key in it; the unknown; the number of its subtree, or 0.
inline constexpr int kUnknownPlacesSlot = 3;
inline constexpr uint32_t kFieldsOfUnknownPlace = 4;
inline constexpr int kWarmPatternsSlot = 4;
inline constexpr int kKeptObjectsSlot = 5;  // The targets of WeakRefs, which stay alive until the job ends.
inline constexpr int kLineTablesSlot = 6;   // For each: a script and where its lines end.
// For each: a generator, and the offset at which it goes on. Its saved registers end with the accumulator.
inline constexpr int kParkedFramesSlot = 7;
inline constexpr int kFinalizationTargetsSlot = 8;
// A list of facts for each subtree, by its number. Last are the targets of the WeakRefs that they have made.
inline constexpr int kFactsSlot = 9;
inline constexpr uint32_t kFactsOfIntrinsics = 0;  // What all of them rely on.

// Gives V8 back the compiled regular expressions and the tables of lines that the start uses, and lets go of what
// only had to outlast the build.
void restore_caches();

}  // namespace evpack
