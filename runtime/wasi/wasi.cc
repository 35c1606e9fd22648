// WASI preview 1, on uvwasi.
#include <absl/container/inlined_vector.h>

#include "runtime/binding/binding.h"
#include "runtime/binding/native.h"
#include "runtime/wasi/guest_call.h"

namespace evpack {
namespace {

using wasi::GuestCall;

struct SystemCall {
  const char* name;
  uvwasi_errno_t (*run)(GuestCall& call, const uvwasi_t& state);
};

uvwasi_errno_t get_arguments(GuestCall& call, const uvwasi_t& state) {
  return call.copy_strings({state.argv, state.argc}, {state.argv_buf, state.argv_buf_size});
}

uvwasi_errno_t get_variables(GuestCall& call, const uvwasi_t& state) {
  return call.copy_strings({state.env, state.envc}, {state.env_buf, state.env_buf_size});
}

#define EVPACK_CALL(name) {#name, [](GuestCall& call, const uvwasi_t& /*state*/) { return call.run(uvwasi_##name); }}
// clang-format off
constexpr SystemCall kSystemCalls[] = {
    {"args_get", get_arguments}, {"environ_get", get_variables},
    EVPACK_CALL(args_sizes_get), EVPACK_CALL(clock_res_get), EVPACK_CALL(clock_time_get),
    EVPACK_CALL(environ_sizes_get), EVPACK_CALL(fd_advise), EVPACK_CALL(fd_allocate),
    EVPACK_CALL(fd_close), EVPACK_CALL(fd_datasync), EVPACK_CALL(fd_fdstat_get),
    EVPACK_CALL(fd_fdstat_set_flags), EVPACK_CALL(fd_fdstat_set_rights), EVPACK_CALL(fd_filestat_get),
    EVPACK_CALL(fd_filestat_set_size), EVPACK_CALL(fd_filestat_set_times), EVPACK_CALL(fd_pread),
    EVPACK_CALL(fd_prestat_get), EVPACK_CALL(fd_prestat_dir_name), EVPACK_CALL(fd_pwrite),
    EVPACK_CALL(fd_read), EVPACK_CALL(fd_readdir), EVPACK_CALL(fd_renumber),
    EVPACK_CALL(fd_seek), EVPACK_CALL(fd_sync), EVPACK_CALL(fd_tell),
    EVPACK_CALL(fd_write), EVPACK_CALL(path_create_directory), EVPACK_CALL(path_filestat_get),
    EVPACK_CALL(path_filestat_set_times), EVPACK_CALL(path_link), EVPACK_CALL(path_open),
    EVPACK_CALL(path_readlink), EVPACK_CALL(path_remove_directory), EVPACK_CALL(path_rename),
    EVPACK_CALL(path_symlink), EVPACK_CALL(path_unlink_file), EVPACK_CALL(poll_oneoff),
    EVPACK_CALL(proc_raise), EVPACK_CALL(random_get), EVPACK_CALL(sched_yield),
    EVPACK_CALL(sock_accept), EVPACK_CALL(sock_recv), EVPACK_CALL(sock_send),
    EVPACK_CALL(sock_shutdown),
};
// clang-format on
#undef EVPACK_CALL

std::vector<const char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<const char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(text.c_str());
  pointers.push_back(nullptr);
  return pointers;
}

class Host : public Native<Host> {
 public:
  explicit Host(const uvwasi_options_t& options) {
    const uvwasi_errno_t status = uvwasi_init(&state_, &options);
    if (status == UVWASI_ESUCCESS) return;
    const char* code = uvwasi_embedder_err_code_to_string(status);
    throw Error(code, std::string(code) + ", uvwasi_init");
  }
  ~Host() override { uvwasi_destroy(&state_); }

  uint32_t call(uint32_t index, Bytes memory, const std::vector<v8::Local<v8::Value>>& arguments) {
    absl::InlinedVector<uint64_t, 9> words;
    for (const v8::Local<v8::Value> value : arguments) {
      if (value->IsBigInt()) {
        words.push_back(value.As<v8::BigInt>()->Uint64Value());
      } else if (value->IsInt32() || value->IsUint32()) {
        words.push_back(check(value->Uint32Value(context())));
      } else {
        return UVWASI_EINVAL;
      }
    }
    GuestCall guest_call(state_, memory, words);
    return index < std::size(kSystemCalls) ? kSystemCalls[index].run(guest_call, state_) : UVWASI_ENOSYS;
  }

 private:
  uvwasi_t state_{};
};

// `folders` alternates between the guest's path and the real one.
std::unique_ptr<Host> create(const std::vector<std::string>& arguments, const std::vector<std::string>& variables,
                             const std::vector<std::string>& folders, uint32_t input, uint32_t output,
                             uint32_t errors) {
  std::vector<const char*> argv = pointers_to(arguments);
  std::vector<const char*> envp = pointers_to(variables);
  std::vector<uvwasi_preopen_t> preopens;
  for (size_t i = 0; i + 1 < folders.size(); i += 2) preopens.push_back({folders[i].c_str(), folders[i + 1].c_str()});

  uvwasi_options_t options;
  uvwasi_options_init(&options);
  options.argc = arguments.size();
  options.argv = argv.data();
  options.envp = envp.data();
  options.preopenc = preopens.size();
  options.preopens = preopens.data();
  options.in = input;
  options.out = output;
  options.err = errors;
  return std::make_unique<Host>(options);
}

std::vector<const char*> names() {
  std::vector<const char*> all;
  for (const SystemCall& call : kSystemCalls) all.push_back(call.name);
  return all;
}

EVPACK_BINDINGS(wasi, pure<names>("names"), effect<create>("create"), effect<&Host::call>("call"));

}  // namespace
}  // namespace evpack
