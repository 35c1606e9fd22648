// The variables and properties in which app code keeps unknowns, so that each read is seen and the launch can fill
// them.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <string>
#include <vector>

#include "runtime/engine/evaluation/instruction.h"

namespace evpack::proof {

class UnknownPlaces {
 public:
  // `on_read` is the getter of each property, and gets the unknown as its data.
  UnknownPlaces(v8::Local<v8::Value> prototype, v8::AccessorNameGetterCallback on_read);

  bool is_unknown(i::Tagged<i::Object> value) const;

  // False if the variable can be read without a load of its slot.
  bool add_variable(i::Tagged<i::Context> scope, int index);
  // For an instruction that loads from a scope, by slot or by name.
  bool loads_unknown(const Instruction& load) const;
  bool has_variable_named(i::Tagged<i::Object> name) const { return names_.contains(text_of(name)); }

  void add_generator(i::Tagged<i::Object> generator);

  // Does what an instruction that sets a property would. False if that is more than a plain store.
  bool store_property(const Instruction& store, i::Handle<i::Object> unknown);
  void add_property(v8::Local<v8::Object> object, v8::Local<v8::String> name, v8::Local<v8::Value> unknown,
                    v8::PropertyAttribute attributes);

  // A list of facts, which no JavaScript sees.
  void add_list(i::Tagged<i::FixedArray> list);

  struct Mark {
    size_t variables;
    size_t generators;
    size_t properties;
  };
  Mark mark() const { return {variables_.size(), generators_.size(), properties_.size()}; }
  void forget_since(const Mark& mark);

  // Takes on the places that were saved. True if there are variables among them.
  bool reopen();
  // Leaves the list of places to runtime/engine/bindings/resumption.cc. False if one has become unfit.
  bool save();

 private:
  struct Variable {
    v8::Global<v8::Data> scope;
    int index;
  };
  struct Property {
    v8::Global<v8::Data> object;
    v8::Global<v8::Data> name;
    v8::Global<v8::Data> unknown;
  };

  v8::Global<v8::Data> prototype_;
  v8::AccessorNameGetterCallback on_read_;
  std::vector<Variable> variables_;
  absl::flat_hash_set<int> indices_;
  absl::flat_hash_set<std::string> names_;
  std::vector<v8::Global<v8::Data>> generators_;
  std::vector<v8::Global<v8::Data>> lists_;
  std::vector<Property> properties_;
};

}  // namespace evpack::proof
