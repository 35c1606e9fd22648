// What an evaluated snapshot leaves for its launch to finish, where JavaScript cannot reach.
#pragma once

namespace evpack {

// Slots of the main context's embedder data. Each is undefined or a FixedArray.
inline constexpr int kSavedMicrotasksSlot = 2;
inline constexpr int kWaitingVariablesSlot = 3;  // For each: a scope, an index in it, and a RedoneRead.
inline constexpr int kWarmPatternsSlot = 4;
inline constexpr int kKeptObjectsSlot = 5;  // The targets of WeakRefs, which stay alive until the job ends.

// Puts the snapshot's compiled regular expressions in V8's cache.
void cache_warm_patterns();

}  // namespace evpack
