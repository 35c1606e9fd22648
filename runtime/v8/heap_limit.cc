// Writes heap snapshots and profiles when the heap is nearly full. No JavaScript can run then.
#include <absl/strings/str_format.h>
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <ctime>

#include "runtime/binding/binding.h"
#include "runtime/fs/embedded_file.h"
#include "runtime/v8/profiler.h"

namespace evpack {
namespace {

// Such as "Heap.20260131.235959.1234.0.001.heapsnapshot".
std::string diagnostic_file_name(std::string_view prefix, std::string_view extension, uint32_t thread_id) {
  static constinit std::atomic<int> count = 0;
  const time_t now = time(nullptr);
  tm local{};
  localtime_r(&now, &local);
  char stamp[sizeof "20260131.235959"] = "";
  strftime(stamp, sizeof stamp, "%Y%m%d.%H%M%S", &local);
  return absl::StrFormat("%s.%s.%d.%d.%03d.%s", prefix, stamp, getpid(), thread_id, ++count, extension);
}

class FileOutput final : public v8::OutputStream {
 public:
  explicit FileOutput(const std::string& path)
      : file_(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)) {}
  ~FileOutput() override { close(file_); }

  bool is_complete() const { return is_complete_; }
  void EndOfStream() override {}
  WriteResult WriteAsciiChunk(char* data, int size) override {
    is_complete_ = fs::write_all(file_, {reinterpret_cast<uint8_t*>(data), static_cast<size_t>(size)}) >= 0;
    return is_complete_ ? kContinue : kAbort;
  }

 private:
  int file_;
  bool is_complete_ = false;
};

class HeapLimitWatch {
 public:
  void watch(uint32_t snapshots, uint32_t profiles, std::string directory, uint32_t thread_id) {
    if (snapshots_left_ + profiles_left_ == 0) isolate()->AddNearHeapLimitCallback(on_near_limit, this);
    isolate()->AutomaticallyRestoreInitialHeapLimit(kRestoreBelow);
    snapshots_left_ += snapshots;
    profiles_left_ += profiles;
    directory_ = std::move(directory);
    thread_id_ = thread_id;
  }

 private:
  static constexpr double kRestoreBelow = 0.95;
  // What a snapshot's collection may move out of the young generation.
  static constexpr size_t kHeadroom = 32 << 20;

  static size_t on_near_limit(void* data, size_t limit, size_t /*initial*/) {
    auto& self = *static_cast<HeapLimitWatch*>(data);
    if (std::exchange(self.is_writing_, true)) return limit + kHeadroom;
    try {
      self.write();
    } catch (...) {
      std::fputs("Could not describe the heap\n", stderr);
    }
    self.is_writing_ = false;
    if (self.snapshots_left_ + self.profiles_left_ == 0) isolate()->RemoveNearHeapLimitCallback(on_near_limit, 0);
    return limit + kHeadroom;
  }

  void write() {
    if (profiles_left_ > 0) {
      profiles_left_--;
      if (std::optional<std::string> profile = sampled_allocations()) {
        write_file("heap profile", "heapprofile", [&](FileOutput& output) {
          output.WriteAsciiChunk(profile->data(), static_cast<int>(profile->size()));
        });
      }
    }
    if (snapshots_left_ > 0) {
      snapshots_left_--;
      write_file("snapshot", "heapsnapshot", [](FileOutput& output) { write_heap_snapshot(output, true, true); });
    }
  }

  void write_file(const char* what, std::string_view extension, const auto& fill) const {
    const std::string path = directory_ + "/" + diagnostic_file_name("Heap", extension, thread_id_);
    FileOutput output(path);
    fill(output);
    std::fprintf(stderr, "%s %s to %s\n", output.is_complete() ? "Wrote" : "Could not write", what, path.c_str());
  }

  uint64_t snapshots_left_ = 0;
  uint64_t profiles_left_ = 0;
  std::string directory_;
  uint32_t thread_id_ = 0;
  bool is_writing_ = false;
};

void watch(uint32_t snapshots, uint32_t profiles, std::string directory, uint32_t thread_id) {
  Env::current().state<HeapLimitWatch>().watch(snapshots, profiles, std::move(directory), thread_id);
}

EVPACK_BINDINGS(heap_limit, effect<watch>("watch"), effect<diagnostic_file_name>("diagnosticFileName"));

}  // namespace
}  // namespace evpack
