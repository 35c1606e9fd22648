// What some code found in the objects that it shares with other code, and what it left in them. The build records
// that (evaluation/footprint.h), and a launch in which the same is found can make the changes in place of the code.
#pragma once

#include <src/execution/isolate.h>
#include <src/objects/fixed-array.h>

#include <optional>
#include <span>
#include <string>

namespace evpack::facts {

namespace i = v8::internal;

struct Place {
  enum class Kind : uint8_t {
    kProperty,   // An own one. The key is a name or an index.
    kPrototype,  // With whether the object is extensible.
    kVariable,   // The key is a slot of the scope.
    kCell,       // What an ES module exports.
    kEntry,      // Of a Map, a Set or their weak kinds.
    kField,      // Of one of V8's records of an ES module. The key is an offset.
    // The rest are only read. A change to them shows in those above.
    kMember,    // Whether an array has this text.
    kModule,    // The code and the status of an ES module. The key is the last status that is told apart.
    kKeys,      // Of the own properties, in order. The key is V8's filter for them.
    kContents,  // A collection's keys in order, a pattern's source and flags, a proxy's two parts, or how many scripts
                // have variables in a realm.
  };

  Kind kind;
  i::Handle<i::HeapObject> holder;
  i::Handle<i::Object> key;

  bool is_only_read() const { return kind >= Kind::kMember; }
  bool is_list() const { return kind >= Kind::kKeys; }
};

struct State {
  static constexpr int kAbsent = 8;

  // Of a property, this may be V8's pair of accessors, or its record of a value that is not made yet.
  i::Handle<i::Object> value;
  int attributes = 0;

  bool is_absent() const { return attributes == kAbsent; }
};

struct Fact {
  Place place;
  State before;
  State after;

  bool is_change() const;
};

i::Handle<i::FixedArray> list_of(std::span<const i::Handle<i::Object>> items);

// Empty if V8 has made it for itself.
std::string name_of_variable(i::Tagged<i::Context> scope, int slot);

// None of these runs JavaScript.
State read(const Place& place);
void write(const Place& place, const State& state);
bool holds(const Fact& fact);

// Changes are made in the order of the list.
i::Handle<i::FixedArray> make_list(std::span<const Fact> facts);
std::optional<Fact> first_that_fails(i::DirectHandle<i::FixedArray> list);
void make_changes(i::DirectHandle<i::FixedArray> list);

}  // namespace evpack::facts
