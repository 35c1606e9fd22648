// Calls a uvwasi function with a WebAssembly guest's arguments, turning each offset into a checked pointer.
#pragma once

#include <uvwasi.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <tuple>
#include <type_traits>
#include <vector>

namespace evpack::wasi {

// These are laid out as the guest has them, so uvwasi can use the guest's memory directly.
static_assert(sizeof(uvwasi_fdstat_t) == UVWASI_SERDES_SIZE_fdstat_t);
static_assert(sizeof(uvwasi_filestat_t) == UVWASI_SERDES_SIZE_filestat_t);
static_assert(sizeof(uvwasi_prestat_t) == UVWASI_SERDES_SIZE_prestat_t);
static_assert(sizeof(uvwasi_event_t) == UVWASI_SERDES_SIZE_event_t);
static_assert(sizeof(uvwasi_subscription_t) == UVWASI_SERDES_SIZE_subscription_t);

template <class T, class... Choices>
concept OneOf = (std::same_as<T, Choices> || ...);

class GuestCall {
 public:
  GuestCall(uvwasi_t& state, std::span<uint8_t> memory, std::span<const uint64_t> words)
      : state_(state), memory_(memory), words_(words) {}

  template <class... Parameters>
  uvwasi_errno_t run(uvwasi_errno_t (*function)(uvwasi_t*, Parameters...)) {
    if (words_.size() != sizeof...(Parameters)) return UVWASI_EINVAL;
    [[maybe_unused]] size_t index = 0;
    const std::tuple<uvwasi_t*, Parameters...> arguments{&state_, argument<Parameters>(index++)...};
    return status_ != UVWASI_ESUCCESS ? status_ : std::apply(function, arguments);
  }

  // args_get and environ_get, whose pointers are wider here than in the guest.
  uvwasi_errno_t copy_strings(std::span<char* const> strings, std::span<const char> text) {
    if (words_.size() != 2) return UVWASI_EINVAL;
    auto* const offsets = at<uint32_t>(words_[0], strings.size());
    auto* const copy = at<char>(words_[1], text.size());
    if (status_ != UVWASI_ESUCCESS) return status_;
    std::ranges::copy(text, copy);
    for (size_t i = 0; i < strings.size(); i++) offsets[i] = words_[1] + (strings[i] - text.data());
    return UVWASI_ESUCCESS;
  }

 private:
  template <class T>
  T* at(uint64_t offset, uint64_t count) {
    if (offset > memory_.size() || count > (memory_.size() - offset) / sizeof(T)) {
      status_ = UVWASI_EOVERFLOW;
      return nullptr;
    }
    if (offset % alignof(T) != 0) status_ = UVWASI_EINVAL;
    return reinterpret_cast<T*>(memory_.data() + offset);
  }

  template <class Vector>
  const Vector* vectors(uint64_t offset, uint64_t count) {
    const auto* const pairs = at<std::array<uint32_t, 2>>(offset, count);
    auto& list = std::get<std::vector<Vector>>(vectors_);
    for (size_t i = 0; i < count && status_ == UVWASI_ESUCCESS; i++) {
      const auto [start, length] = pairs[i];
      list.push_back({at<uint8_t>(start, length), length});
    }
    // uvwasi refuses a null pointer, even to no vectors.
    list.emplace_back();
    return list.data();
  }

  // The length of an array follows it, except in poll_oneoff, whose two arrays share one.
  template <class Parameter>
  Parameter argument(size_t index) {
    constexpr size_t kPollCountIndex = 2;
    using Item = std::remove_const_t<std::remove_pointer_t<Parameter>>;
    if constexpr (!std::is_pointer_v<Parameter>) {
      return static_cast<Parameter>(words_[index]);
    } else if constexpr (OneOf<Item, char, void>) {
      return at<char>(words_[index], words_[index + 1]);
    } else if constexpr (OneOf<Item, uvwasi_iovec_t, uvwasi_ciovec_t>) {
      return vectors<Item>(words_[index], words_[index + 1]);
    } else if constexpr (OneOf<Item, uvwasi_subscription_t, uvwasi_event_t>) {
      return at<Item>(words_[index], words_[kPollCountIndex]);
    } else {
      return at<Item>(words_[index], 1);
    }
  }

  uvwasi_t& state_;
  std::span<uint8_t> memory_;
  std::span<const uint64_t> words_;
  std::tuple<std::vector<uvwasi_iovec_t>, std::vector<uvwasi_ciovec_t>> vectors_;
  uvwasi_errno_t status_ = UVWASI_ESUCCESS;
};

}  // namespace evpack::wasi
