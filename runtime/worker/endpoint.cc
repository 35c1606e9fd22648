#include "runtime/worker/endpoint.h"

#include <map>
#include <shared_mutex>
#include <vector>

#include "runtime/worker/message.h"

namespace evpack {

struct Endpoint::Channel {
  std::shared_mutex mutex;  // Senders share it.
  std::vector<Endpoint*> members;
  std::string name;  // Empty for a pair.
};

namespace {

// Its mutex is taken before any channel's.
struct NamedChannels {
  std::mutex mutex;
  std::map<std::string, std::shared_ptr<Endpoint::Channel>> by_name;
};

NamedChannels& named_channels() {
  [[clang::no_destroy]] static NamedChannels instance;
  return instance;
}

}  // namespace

std::pair<std::unique_ptr<Endpoint>, std::unique_ptr<Endpoint>> Endpoint::make_pair() {
  const auto channel = std::make_shared<Channel>();
  return {std::make_unique<Endpoint>(channel), std::make_unique<Endpoint>(channel)};
}

std::unique_ptr<Endpoint> Endpoint::make_named(const std::string& name) {
  const std::scoped_lock lock(named_channels().mutex);
  std::shared_ptr<Channel>& channel = named_channels().by_name[name];
  if (channel == nullptr) {
    channel = std::make_shared<Channel>();
    channel->name = name;
  }
  return std::make_unique<Endpoint>(channel);
}

bool Endpoint::send_to_named(const std::string& name, const std::shared_ptr<Message>& message) {
  const std::scoped_lock lock(named_channels().mutex);
  const auto found = named_channels().by_name.find(name);
  if (found == named_channels().by_name.end()) return false;
  const std::shared_lock channel_lock(found->second->mutex);
  found->second->members.front()->push(message);
  return true;
}

Endpoint::Endpoint(std::shared_ptr<Channel> channel) : channel_(std::move(channel)) {
  const std::scoped_lock lock(channel_->mutex);
  channel_->members.push_back(this);
}

// The queue, which may own more endpoints, is destroyed after the locks are released.
Endpoint::~Endpoint() {
  std::unique_lock names_lock(named_channels().mutex, std::defer_lock);
  if (!channel_->name.empty()) names_lock.lock();
  const std::scoped_lock lock(channel_->mutex);
  std::erase(channel_->members, this);
  if (channel_->members.empty() && names_lock.owns_lock()) named_channels().by_name.erase(channel_->name);
  for (const Endpoint* member : channel_->members) {
    if (member->wake_ != nullptr) uv_async_send(member->wake_);
  }
}

void Endpoint::push(const std::shared_ptr<Message>& message) {
  {
    const std::scoped_lock lock(queue_mutex_);
    queue_.push_back(message);
    waiting_++;
  }
  if (wake_ != nullptr) uv_async_send(wake_);
}

void Endpoint::send(const std::shared_ptr<Message>& message) {
  const std::shared_lock lock(channel_->mutex);
  for (Endpoint* member : channel_->members) {
    if (member != this) member->push(message);
  }
}

std::shared_ptr<Message> Endpoint::take() {
  if (waiting_ == 0) return nullptr;
  const std::scoped_lock lock(queue_mutex_);
  waiting_--;
  std::shared_ptr<Message> message = std::move(queue_.front());
  queue_.pop_front();
  return message;
}

bool Endpoint::has_ended() const {
  const std::shared_lock lock(channel_->mutex);
  return waiting_ == 0 && channel_->name.empty() && channel_->members.size() < 2;
}

void Endpoint::set_wake(uv_async_t* wake) {
  const std::scoped_lock lock(channel_->mutex);
  wake_ = wake;
}

}  // namespace evpack
