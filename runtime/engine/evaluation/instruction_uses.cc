#include "runtime/engine/evaluation/instruction_uses.h"

#include <src/objects/contexts-inl.h>
#include <src/objects/js-function-inl.h>
#include <src/objects/scope-info-inl.h>
#include <src/objects/source-text-module-inl.h>

#include "runtime/engine/evaluation/module_uses.h"
#include "runtime/engine/evaluation/roles.h"

namespace evpack::proof {
namespace {

using enum Bytecode;
using Kind = Footprint::Kind;

// Beside those with a role that says so. A bytecode that V8 adds has to be given a role, and belongs here too unless it
// touches only registers and what it makes.
// clang-format off
constexpr Bytecode kOthers[] = {
    kLdaGlobal, kLdaGlobalInsideTypeof, kStaGlobal, kLdaLookupGlobalSlot, kLdaLookupGlobalSlotInsideTypeof,
    kStaLookupSlot, kGetNamedPropertyFromSuper, kGetEnumeratedKeyedProperty, kGetPrivateField, kSetPrivateField,
    kLdaModuleVariable, kStaModuleVariable, kDefineKeyedOwnProperty, kSetPrototypeProperties, kInc, kDec, kBitwiseNot,
    kToName, kToNumeric, kDeletePropertyStrict, kDeletePropertySloppy, kGetSuperConstructor,
    kFindNonDefaultConstructorOrConstruct, kCallWithSpread, kCallRuntime, kCallJSRuntime, kInvokeIntrinsic,
    kConstructWithSpread, kConstructForwardAllArgs, kTestInstanceOf, kTestIn, kCreateArrayFromIterable, kCloneObject,
    kCreateWithContext, kForInEnumerate, kForOfNext, kGetIterator};
// clang-format on
constexpr Role kRoles[] = {Role::kOperator,  Role::kOperatorWithLiteral, Role::kConversion, Role::kConstruction,
                           Role::kSlotLoad,  Role::kSlotStore,           Role::kLoadByName, Role::kNamedLoad,
                           Role::kKeyedLoad, Role::kPropertyStore,       Role::kReturn};

class Uses {
 public:
  Uses(const Instruction& instruction, Any accumulator, Footprint& footprint)
      : instruction_(instruction), accumulator_(accumulator), footprint_(footprint) {}

  void note() {
    switch (instruction_.bytecode()) {
      case kLdaGlobal:
      case kLdaGlobalInsideTypeof:
        return use_global(constant(0), false);
      case kStaGlobal:
        return use_global(constant(0), true);
      case kStaLookupSlot:
        return use_by_name(constant(0), true);
      case kLdaLookupGlobalSlot:
      case kLdaLookupGlobalSlotInsideTypeof:
        return use_by_name(constant(0), false);
      case kCallRuntimeForPair:
        return use_by_name(value(1), false);
      case kLdaModuleVariable:
      case kStaModuleVariable:
        return use_export();
      case kGetNamedPropertyFromSuper:
        return footprint_.use_property(prototype_of(accumulator_), constant(1));
      case kGetEnumeratedKeyedProperty:
        return footprint_.use_property(value(0), accumulator_);
      case kTestIn:
        return footprint_.use_property(accumulator_, value(0));
      case kGetPrivateField:
      case kSetPrivateField:
        return footprint_.use_own_property(value(3), variable());
      case kSetNamedProperty:
        return footprint_.change_property(value(0), constant(1), false);
      case kDefineNamedOwnProperty:
        return footprint_.change_property(value(0), constant(1), true);
      case kSetKeyedProperty:
        return footprint_.change_property(value(0), value(1), false);
      case kDefineKeyedOwnProperty:
        return footprint_.change_property(value(0), value(1), true);
      case kSetPrototypeProperties:
        return footprint_.use_whole(accumulator_, 2);
      case kDeletePropertyStrict:
      case kDeletePropertySloppy:
        return footprint_.remove(Kind::kProperty, value(0), accumulator_);
      case kGetSuperConstructor:
        return footprint_.use_prototypes(accumulator_);
      case kFindNonDefaultConstructorOrConstruct:
        footprint_.use_prototypes(value(0));
        return footprint_.use_property(value(1), names().prototype_string());
      case kTestInstanceOf:
        return use_instance_test(value(0), accumulator_);
      case kConstructWithSpread:
        footprint_.use_property(accumulator_, names().prototype_string());
        [[fallthrough]];
      case kCallWithSpread:
        return footprint_.use_whole(value(1, instruction_.input_count(1) - 1));
      case kConstruct:
      case kConstructForwardAllArgs:
        return footprint_.use_property(accumulator_, names().prototype_string());
      case kCreateArrayFromIterable:
        return footprint_.use_whole(accumulator_);
      case kCloneObject:
      case kForInEnumerate:
      case kForOfNext:
      case kGetIterator:
        return footprint_.use_whole(value(0));
      case kCreateWithContext:
        return footprint_.refuse("a `with` statement");
      case kCallRuntime:
        return use_in_runtime(static_cast<i::Runtime::FunctionId>(instruction_.index(0)));
      case kInvokeIntrinsic:
        return use_in_runtime(instruction_.intrinsic());
      case kCallJSRuntime:
        return use_arguments();
      case kInc:
      case kDec:
      case kBitwiseNot:
      case kToName:
      case kToNumeric:
        return footprint_.use_as_primitive(accumulator_);
      case kTestEqualStrict:  // With wide operands.
        return;
      default:
        return note_by_role();
    }
  }

 private:
  static i::Factory& names() { return *engine()->factory(); }
  Any value(int operand, int skipped = 0) const { return hold(instruction_.value(operand, skipped)); }
  Any constant(int operand) const { return hold(instruction_.constant(operand)); }
  Any variable() const {
    return hold(*i::Context::Get(i::handle(instruction_.scope(), engine()), instruction_.scope_slot(), engine()));
  }

  void note_by_role() {
    switch (role_of(instruction_.bytecode())) {
      case Role::kOperator:
        // Two objects are compared as they are.
        if (instruction_.bytecode() == kTestEqual && !is_compared_with_primitive()) return;
        footprint_.use_as_primitive(value(0));
        [[fallthrough]];
      case Role::kOperatorWithLiteral:
      case Role::kConversion:
        return footprint_.use_as_primitive(accumulator_);
      case Role::kSlotLoad:
        if (is_constant_load()) return;
        [[fallthrough]];
      case Role::kSlotStore:
        return use_variable(instruction_.scope(), instruction_.scope_slot());
      case Role::kLoadByName:
        return use_by_name(constant(0), false);
      case Role::kNamedLoad:
        return footprint_.use_property(value(0), constant(1));
      case Role::kKeyedLoad:
        return footprint_.use_property(value(0), accumulator_);
      default:
        return;
    }
  }

  bool is_compared_with_primitive() const { return i::IsJSReceiver(*value(0)) != i::IsJSReceiver(*accumulator_); }

  // One that is never assigned still changes once, when it is initialised.
  bool is_constant_load() const {
    const Bytecode bytecode = instruction_.bytecode();
    if (bytecode != kLdaImmutableContextSlot && bytecode != kLdaImmutableCurrentContextSlot) return false;
    const Any now = variable();
    return !i::IsAnyHole(*now) && !i::IsUndefined(*now) && !is_builtin_closure(*now);
  }

  void use_variable(i::Tagged<i::Context> scope, int slot) {
    footprint_.use(Kind::kVariable, hold(scope), hold(i::Smi::FromInt(slot)));
  }

  Any prototype_of(Any object) {
    footprint_.use(Kind::kPrototype, object);
    return hold(i::Cast<i::JSReceiver>(*object)->map()->prototype());
  }

  void use_global(Any name, bool is_store) {
    const auto scripts = engine()->native_context()->script_context_table();
    if (i::VariableLookupResult found; scripts->Lookup(i::Cast<i::String>(name), &found))
      return use_variable(scripts->get(found.context_index), found.slot_index);
    const Any global = hold(*engine()->global_object());
    is_store ? footprint_.change_property(global, name, false) : footprint_.use_property(global, name);
  }

  // Beside eval().
  void use_by_name(Any name, bool is_store) {
    for (auto scope = i::handle(instruction_.current_scope(), engine()); !i::IsNativeContext(*scope);
         scope = i::handle(scope->previous(), engine())) {
      const int slot = scope->scope_info()->ContextSlotIndex(i::Cast<i::String>(*name));
      if (slot >= 0) return use_variable(*scope, slot);
      const bool is_open = scope->IsModuleContext() || scope->scope_info()->HasContextExtensionSlot();
      if (is_open && footprint_.is_shared(scope)) return footprint_.refuse("eval() in an earlier module");
    }
    use_global(name, is_store);
  }

  void use_export() {
    auto scope = instruction_.current_scope();
    for (uint32_t depth = instruction_.index(1); depth > 0; depth--) scope = scope->previous();
    footprint_.use(Kind::kCell, hold(scope->module()->GetCell(instruction_.immediate(0))));
  }

  void use_instance_test(Any object, Any type) {
    footprint_.use_prototypes(object);
    footprint_.use_property(type, names().has_instance_symbol());
    footprint_.use_property(type, names().prototype_string());
    if (i::IsJSBoundFunction(*type))
      use_instance_test(object, hold(i::Cast<i::JSBoundFunction>(*type)->bound_target_function()));
  }

  void use_arguments() {
    for (int index = 0; index < instruction_.input_count(1); index++) footprint_.use_whole(value(1, index));
  }

  void use_in_runtime(i::Runtime::FunctionId function) {
    using i::Runtime;
    switch (function) {
      case Runtime::kDefineClass:
        // After the description of the class come the class, what it extends, and the methods and their keys.
        return footprint_.use_property(value(1, 2), names().prototype_string());
      case Runtime::kInlineCreateJSGeneratorObject:
        return footprint_.use_property(value(1), names().prototype_string());
      case Runtime::kInlineAsyncFunctionEnter:
      case Runtime::kInlineCreateIterResultObject:
      case Runtime::kInlineGeneratorClose:
      case Runtime::kInlineGeneratorGetResumeMode:
      case Runtime::kInternalSetPrototype:
        return;
      case Runtime::kDeclareEvalVar:
      case Runtime::kDeclareEvalFunction:
        if (!footprint_.is_shared(hold(instruction_.current_scope()->declaration_context()))) return;
        [[fallthrough]];
      case Runtime::kDeclareGlobals:
      case Runtime::kDeleteLookupSlot:
        return footprint_.refuse("a declaration in eval()");
      case Runtime::kDynamicImportCall:
        return footprint_.refuse("import()");
      case Runtime::kInlineGetImportMetaObject:
        return note_fields(i::handle(instruction_.current_scope()->module(), engine()), footprint_);
      default:
        return use_arguments();
    }
  }

  const Instruction& instruction_;
  Any accumulator_;
  Footprint& footprint_;
};

}  // namespace

std::vector<Bytecode> bytecodes_with_uses() {
  std::vector<Bytecode> bytecodes(std::from_range, kOthers);
  for (const Role role : kRoles) bytecodes.append_range(bytecodes_in(role));
  std::erase(bytecodes, kTestEqualStrict);
  return bytecodes;
}

void note_uses(const Instruction& instruction, Any accumulator, Footprint& footprint) {
  Uses(instruction, accumulator, footprint).note();
}

}  // namespace evpack::proof
