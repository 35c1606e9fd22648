// For internal/snapshot/adopt: takes on a subtree of modules that the build evaluated out of order.
#include <src/api/api-inl.h>
#include <src/objects/contexts-inl.h>

#include "runtime/binding/binding.h"
#include "runtime/core/guards.h"
#include "runtime/engine/bindings/resumption.h"
#include "runtime/engine/facts.h"
#include "runtime/system/clock.h"

namespace evpack {
namespace {

namespace i = v8::internal;

i::Tagged<i::FixedArray> lists_of_facts() {
  return i::Cast<i::FixedArray>(*v8::Utils::OpenDirectHandle(*context()->GetEmbedderDataV2(kFactsSlot)));
}

i::DirectHandle<i::FixedArray> facts_of(uint32_t subtree) {
  return {i::Cast<i::FixedArray>(lists_of_facts()->get(subtree)), i::Isolate::Current()};
}

// They would keep alive all that they are about.
void forget_facts(uint32_t subtree) { lists_of_facts()->set(subtree, i::Smi::zero()); }

std::string describe(const facts::Place& place) {
  using enum facts::Place::Kind;
  if (place.kind == kVariable)
    return absl::StrCat("the variable ",
                        facts::name_of_variable(i::Cast<i::Context>(*place.holder), i::Smi::ToInt(*place.key)));
  if (i::IsContext(*place.holder)) return "the list of global variables";
  if (place.kind == kCell) return "an export";
  if (place.kind == kField || place.kind == kModule) return "an ES module";
  i::Isolate* engine = i::Isolate::Current();
  const std::string type =
      i::JSReceiver::GetConstructorName(engine, i::Cast<i::JSReceiver>(place.holder))->ToStdString();
  if (place.kind == kPrototype) return absl::StrCat("the prototype of some ", type);
  if (place.is_list()) return absl::StrCat("the list of keys of some ", type);
  return absl::StrCat("the key ", i::Object::NoSideEffectsToString(engine, place.key)->ToStdString(), " of some ",
                      type);
}

std::optional<std::string> first_difference(uint32_t subtree, std::string_view guards) {
  const std::vector<Guard> list = decode_guards(guards)[0];
  const auto& launch = Env::current().state<LaunchArguments>();
  const auto failed = std::ranges::find_if(list, [&](const Guard& guard) { return !guard.holds(launch); });
  if (failed != list.end()) return absl::StrCat("it assumes that ", failed->describe());
  for (const uint32_t number : {subtree, kFactsOfIntrinsics}) {
    if (const auto fact = facts::first_that_fails(facts_of(number)))
      return absl::StrCat(describe(fact->place), " is not what it found");
  }
  return std::nullopt;
}

bool finds_the_same(uint32_t subtree, const std::string& guards, const std::string& name) {
  const std::optional<std::string> difference = first_difference(subtree, guards);
  if (!difference) return true;
  trace_startup(absl::StrCat("not adopted: ", name, "; "), *difference);
  forget_facts(subtree);
  return false;
}

void make_changes(uint32_t subtree, const std::string& name) {
  facts::make_changes(facts_of(subtree));
  forget_facts(subtree);
  trace_startup("adopted: ", name);
}

EVPACK_BINDINGS(adoption, launch_state<finds_the_same>("findsTheSame"), effect<make_changes>("makeChanges"));

}  // namespace
}  // namespace evpack
