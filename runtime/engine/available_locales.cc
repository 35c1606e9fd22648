#include "runtime/engine/available_locales.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <src/objects/intl-objects.h>
#include <src/objects/js-collator.h>
#include <src/objects/js-date-time-format.h>
#include <src/objects/js-list-format.h>
#include <src/objects/js-number-format.h>

#include <set>
#include <vector>

#include "runtime/payload/payload.h"

namespace evpack {

// Intl::BuildLocaleSet(), and what the linker has V8 call in its place. It keeps the candidates that have a bundle
// under `path` with that `key`. Either may be null.
using LocaleSetBuilder = std::set<std::string>(const std::vector<std::string>& candidates, const char* path,
                                               const char* key);
LocaleSetBuilder build_locale_set asm("__real_" EVPACK_BUILD_LOCALE_SET);
LocaleSetBuilder find_locale_set asm("__wrap_" EVPACK_BUILD_LOCALE_SET);

namespace {

constinit std::map<std::string, std::string>* answers = nullptr;

}  // namespace

std::set<std::string> find_locale_set(const std::vector<std::string>& candidates, const char* path,
                                      const char* key) try {
  const std::string name = absl::StrCat("locales/", absl::NullSafeStringView(path), "/", absl::NullSafeStringView(key));
  if (const Archive::Entry* entry = stdlib_archive().find(name))
    return absl::StrSplit(stdlib_archive().read(*entry), ' ');
  std::set<std::string> locales = build_locale_set(candidates, path, key);
  if (answers != nullptr) answers->emplace(name, absl::StrJoin(locales, " "));
  return locales;
} catch (const DamagedArchive& error) {
  exit_damaged(error);
}

std::map<std::string, std::string> list_available_locales() {
  namespace i = v8::internal;
  std::map<std::string, std::string> lists;
  answers = &lists;
  // The other classes share these, or open no data.
  i::Intl::GetAvailableLocales();
  i::JSCollator::GetAvailableLocales();
  i::JSDateTimeFormat::GetAvailableLocales();
  i::JSListFormat::GetAvailableLocales();
  i::JSNumberFormat::GetAvailableLocales();
  answers = nullptr;
  return lists;
}

}  // namespace evpack
