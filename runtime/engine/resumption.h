// What an evaluated snapshot leaves for its launch to finish, where JavaScript cannot reach.
#pragma once

namespace evpack {

// Slots of the main context's embedder data. Each is undefined or a FixedArray.
inline constexpr int kSavedMicrotasksSlot = 2;
inline constexpr int kDirectoryVariablesSlot = 3;  // Pairs of a scope and the index of a variable in it.

}  // namespace evpack
