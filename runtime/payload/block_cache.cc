#include "runtime/payload/block_cache.h"

#include <deque>
#include <map>
#include <mutex>
#include <utility>

namespace evpack {
namespace {

// Most blocks are read once, so one that has been seen only once stays briefly. One that comes back stays long.
constexpr size_t kNewBytes = 512 << 10;
constexpr size_t kReturningBytes = 64 << 20;

using Key = std::pair<uint64_t, size_t>;

struct Queue {
  size_t capacity;
  size_t bytes = 0;
  std::deque<Key> keys;
};

struct Cache {
  std::mutex mutex;
  std::map<Key, std::shared_ptr<const char[]>> blocks;  // Null once evicted.
  Queue fresh{kNewBytes};
  Queue returning{kReturningBytes};
};

}  // namespace

std::shared_ptr<const char[]> cached_block(uint64_t checksum, size_t size,
                                           const std::function<void(char*)>& decompress) {
  [[clang::no_destroy]] static Cache cache;
  const Key key(checksum, size);
  std::unique_lock lock(cache.mutex);
  const auto [found, is_new] = cache.blocks.try_emplace(key);
  if (found->second != nullptr) return found->second;

  lock.unlock();
  const auto contents = std::make_shared_for_overwrite<char[]>(size);
  decompress(contents.get());
  lock.lock();

  found->second = contents;
  Queue& queue = is_new ? cache.fresh : cache.returning;
  queue.keys.push_back(key);
  for (queue.bytes += size; queue.bytes > queue.capacity; queue.keys.pop_front()) {
    cache.blocks[queue.keys.front()] = nullptr;
    queue.bytes -= queue.keys.front().second;
  }
  return contents;
}

}  // namespace evpack
