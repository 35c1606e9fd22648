// One end of a channel between threads: a queue of messages, and the other ends that it sends to.
#pragma once

#include <uv.h>

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace evpack {

class Message;

class Endpoint {
 public:
  struct Channel;

  static std::pair<std::unique_ptr<Endpoint>, std::unique_ptr<Endpoint>> make_pair();
  // Joins every other endpoint of that name in the process.
  static std::unique_ptr<Endpoint> make_named(const std::string& name);
  // False if no endpoint has the name.
  static bool send_to_named(const std::string& name, const std::shared_ptr<Message>& message);

  explicit Endpoint(std::shared_ptr<Channel> channel);
  // Ends the other half of a pair, once that has read what was sent.
  ~Endpoint();
  Endpoint(const Endpoint&) = delete;
  Endpoint& operator=(const Endpoint&) = delete;

  void send(const std::shared_ptr<Message>& message);
  // Null if nothing waits.
  std::shared_ptr<Message> take();
  size_t waiting() const { return waiting_; }
  // True once nothing waits and nothing more can come.
  bool has_ended() const;
  bool is_joined_to(const Endpoint& other) const { return channel_ == other.channel_; }

  // The handle to signal when there is news, or null.
  void set_wake(uv_async_t* wake);

 private:
  void push(const std::shared_ptr<Message>& message);

  std::shared_ptr<Channel> channel_;
  uv_async_t* wake_ = nullptr;  // The channel's mutex guards it.
  // The queue has a lock of its own, so that a reader never waits for the sender that is waking it.
  std::mutex queue_mutex_;
  std::deque<std::shared_ptr<Message>> queue_;
  std::atomic<size_t> waiting_ = 0;
};

}  // namespace evpack
