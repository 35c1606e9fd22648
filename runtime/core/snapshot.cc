#include "runtime/core/snapshot.h"

#include <absl/strings/str_cat.h>

#include "runtime/binding/registry.h"
#include "runtime/core/sources.h"
#include "runtime/engine/code_cache.h"
#include "runtime/payload/payload.h"

namespace evpack {
namespace {

struct Sizes {
  uint64_t sources;
  uint64_t blob;
};

size_t padded(size_t size) { return __builtin_align_up(size, alignof(Sizes)); }

}  // namespace

std::string join_snapshot(std::string_view saved_sources, std::string_view blob, std::string_view fixups) {
  const Sizes sizes{saved_sources.size(), blob.size()};
  std::string joined(reinterpret_cast<const char*>(&sizes), sizeof(sizes));
  for (const std::string_view part : {saved_sources, blob, fixups}) joined.append(part).resize(padded(joined.size()));
  declare_common_read_only_heap({&joined[sizeof(sizes) + padded(sizes.sources)], blob.size()});
  return joined;
}

std::string pages_section_of(std::string_view snapshot_section) {
  return absl::StrCat(section::kHeapPages, snapshot_section.substr(section::kAppSnapshots.size()));
}

Snapshot::Snapshot(std::string_view section_name) : head_(payload().at(section_name)), memory_(new char[head_.size()]) {
  head_.write_to(memory_);
  if (section_name.starts_with(section::kAppSnapshots)) pages_.emplace(payload().at(pages_section_of(section_name)));
}

void Snapshot::decompress_ahead() {
  head_.help();
  if (pages_) pages_->help();
  release_payload_pages(payload().bytes());
}

void Snapshot::open() {
  head_.wait_for(head_.size());
  const auto& sizes = *reinterpret_cast<const Sizes*>(memory_);
  const char* sources = memory_ + sizeof(sizes);
  blob_ = {sources + padded(sizes.sources), static_cast<int>(sizes.blob)};
  if (pages_) pages_->write_to(image_.emplace(blob_.data + padded(sizes.blob)).claim_place());
  references_ = binding_references();
  restore_sources({sources, sizes.sources}, references_);
  references_.push_back(0);
}

void Snapshot::add_to(v8::Isolate::CreateParams& parameters) {
  std::call_once(opened_, &Snapshot::open, this);
  parameters.snapshot_blob = &blob_;
  parameters.external_references = references_.data();
}

v8::Isolate* Snapshot::make_isolate(v8::Isolate::CreateParams parameters) {
  add_to(parameters);
  if (!image_) return v8::Isolate::New(parameters);
  return image_->make_isolate(parameters, [this](size_t size) { pages_->wait_for(size); });
}

v8::Local<v8::Context> Snapshot::make_context(v8::Isolate* isolate) const {
  return image_ ? image_->take_context() : v8::Context::FromSnapshot(isolate, kMainContextIndex).ToLocalChecked();
}

Snapshot& base_snapshot() {
  static Snapshot& snapshot = *new Snapshot(section::kBaseSnapshot);
  return snapshot;
}

}  // namespace evpack
