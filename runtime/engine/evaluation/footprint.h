// The facts (runtime/engine/facts.h) of one run of some code: each place of an older object that it may use.
// A use is noted before it happens. At the end, a place whose state differs has been changed by the code.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <src/handles/persistent-handles.h>

#include <memory>
#include <tuple>
#include <vector>

#include "runtime/binding/sandbox.h"
#include "runtime/engine/evaluation/new_objects.h"
#include "runtime/engine/facts.h"

namespace evpack::proof {

using Any = i::Handle<i::Object>;

inline Any hold(i::Tagged<i::Object> value) { return i::handle(value, engine()); }

// Such as a promise's resolve(), which changes what it belongs to out of our sight.
bool is_builtin_closure(i::Tagged<i::Object> value);

// Facts whose handles outlast every scope.
struct KeptFacts {
  std::unique_ptr<i::PersistentHandles> handles = engine()->NewPersistentHandles();
  std::vector<facts::Fact> list;

  // Those of later runs must have been undone. Leaves the facts that a launch needs.
  void undo_changes();
};

class Footprint {
 public:
  using Kind = facts::Place::Kind;
  static constexpr int kAnyDepth = 1000;

  // What a cache holds changes no result. So it is not checked, and changes to it are dropped.
  void mark_cache(Any object) { roles_[identity_of(object)] = Role::kCache; }
  // The launch fills this array. Only searches in it can be checked.
  void mark_unfilled(Any array) { roles_[identity_of(array)] = Role::kUnfilled; }
  // Nothing depends on the order of its keys.
  void mark_unordered(Any collection) { roles_[identity_of(collection)] = Role::kUnordered; }
  // Its keys that builtins look up of their own accord are checked for every footprint.
  void mark_intrinsic(Any object) { roles_[identity_of(object)] = Role::kIntrinsic; }

  bool is_shared(Any value) const;
  uint64_t identity_of(Any value);
  bool has_keys_of(Any object);

  void use(Kind kind, Any holder, Any key = hold(i::Smi::zero()));
  void use_own_property(Any object, Any key);
  // Along the prototypes, up to the one that has it.
  void use_property(Any receiver, Any key);
  void use_enumerable_keys(Any object);
  void use_prototypes(Any object);
  void use_entry(Any collection, Any key);
  void use_export(i::Handle<i::Module> module, Any name);
  void use_as_primitive(Any value);
  // All that it has or inherits, and so for the values in it, down to `depth`.
  void use_whole(Any value, int depth = 1);

  void change_property(Any receiver, Any key, bool is_own);
  void remove(Kind kind, Any holder, Any key);

  // For a use that cannot be checked, or a change that cannot be undone. The code must not go on.
  static void refuse(const Need& cause);

  // The changes to caches are undone.
  KeptFacts finish() &&;

 private:
  enum class Role : uint8_t { kOrdinary, kCache, kUnfilled, kUnordered, kIntrinsic };
  using Depths = absl::flat_hash_map<uint64_t, int>;
  using Identity = std::tuple<Kind, uint64_t, uint64_t>;

  Role role_of(Any object);
  Identity identity_of(const facts::Place& place);
  facts::Fact* find(const facts::Place& place);
  void note(const facts::Place& place);
  void add(const facts::Place& place, facts::State state);
  void use_list(const facts::Place& list);
  Any next_in_chain(Any object);
  void use_all_of(i::Handle<i::JSObject> object);
  void use_whole(Any value, int depth, Depths& seen);
  void use_namespace(i::Handle<i::JSModuleNamespace> exports, int depth, Depths& seen);
  std::vector<size_t> additions();

  NewObjects new_objects_;
  KeptFacts facts_;
  absl::flat_hash_map<Identity, size_t> numbers_;
  absl::flat_hash_map<uint64_t, Role> roles_;
  absl::flat_hash_set<uint64_t> alive_;
};

}  // namespace evpack::proof
