// The parts of process.report that only C++ can see.
#include <absl/strings/str_format.h>
#include <link.h>
#include <sys/resource.h>
#include <uv.h>

#include "runtime/binding/binding.h"

namespace evpack {
namespace {

constexpr std::pair<std::string_view, int> kLimits[] = {
    {"core_file_size_blocks", RLIMIT_CORE}, {"data_seg_size_bytes", RLIMIT_DATA},
    {"file_size_blocks", RLIMIT_FSIZE},     {"max_locked_memory_bytes", RLIMIT_MEMLOCK},
    {"max_memory_size_bytes", RLIMIT_RSS},  {"open_files", RLIMIT_NOFILE},
    {"stack_size_bytes", RLIMIT_STACK},     {"cpu_time_seconds", RLIMIT_CPU},
    {"max_user_processes", RLIMIT_NPROC},   {"virtual_memory_bytes", RLIMIT_AS},
};

Record limits() {
  const auto shown = [](rlim_t limit) -> v8::Local<v8::Value> {
    if (limit == RLIM_INFINITY) return to_js(std::string_view("unlimited"));
    return to_js(static_cast<double>(limit));
  };
  Record all;
  for (const auto& [name, resource] : kLimits) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0) continue;
    all.set(name, Record().set("soft", shown(limit.rlim_cur)).set("hard", shown(limit.rlim_max)));
  }
  return all;
}

std::vector<Record> handles() {
  std::vector<const uv_handle_t*> found;
  const auto note = [](uv_handle_t* handle, void* list) { static_cast<decltype(found)*>(list)->push_back(handle); };
  uv_walk(Env::current().loop(), note, &found);
  std::vector<Record> records(found.size());
  for (size_t i = 0; i < found.size(); i++) {
    records[i].set("type", uv_handle_type_name(found[i]->type)).set("is_active", uv_is_active(found[i]) != 0);
    records[i].set("is_referenced", uv_has_ref(found[i]) != 0);
    records[i].set("address", absl::StrFormat("0x%016x", reinterpret_cast<uintptr_t>(found[i])));
    if (uv_os_fd_t descriptor = -1; uv_fileno(found[i], &descriptor) == 0) records[i].set("fd", descriptor);
  }
  return records;
}

std::vector<std::string> shared_objects() {
  std::vector<std::string> names;
  const auto note = [](dl_phdr_info* object, size_t /*size*/, void* list) {
    if (*object->dlpi_name != '\0') static_cast<decltype(names)*>(list)->emplace_back(object->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(note, &names);
  return names;
}

EVPACK_BINDINGS(report, launch_state<limits>("limits"), launch_state<handles>("handles"),
                launch_state<shared_objects>("sharedObjects"));

}  // namespace
}  // namespace evpack
