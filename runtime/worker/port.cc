#include "runtime/worker/port.h"

#include <algorithm>

#include "runtime/binding/binding.h"
#include "runtime/worker/message.h"

namespace evpack {
namespace {

using Value = v8::Local<v8::Value>;
using Buffers = std::optional<std::vector<v8::Local<v8::ArrayBuffer>>>;
using Ports = std::optional<v8::Local<v8::Array>>;

// The list of ports is read last, because describing an object may add to it.
std::shared_ptr<Message> pack(Value value, const Buffers& buffers, Ports ports) {
  auto message = std::make_shared<Message>(value, buffers.value_or(Buffers::value_type()));
  if (!ports) return message;
  for (Port* port : from_js<std::vector<Port*>>(*ports)) {
    if (port->endpoint() == nullptr) throw Error("", "A MessagePort was closed while it was being transferred");
    message->ports.push_back(port->detach());
  }
  return message;
}

Value unpack(Message& message) {
  if (!message.ports.empty()) {
    std::vector<std::unique_ptr<Port>> ports;
    ports.reserve(message.ports.size());
    for (auto& endpoint : message.ports) ports.push_back(std::make_unique<Port>(std::move(endpoint)));
    call_js(Env::current().hook("adoptPorts"), std::move(ports));
  }
  return message.read();
}

Value clone(Value value, const Buffers& buffers, Ports ports) { return unpack(*pack(value, buffers, ports)); }

// False if the message held its own destination, so that nobody could ever read it.
bool post(Port& port, Value value, const Buffers& buffers, Ports ports) {
  const std::shared_ptr<Message> message = pack(value, buffers, ports);
  Endpoint* source = port.endpoint();
  if (source == nullptr) return true;
  if (std::ranges::any_of(message->ports, [&](const auto& each) { return each->is_joined_to(*source); })) return false;
  port.send(message);
  return true;
}

bool post_to_named(const std::string& name, Value value, const Buffers& buffers, Ports ports) {
  return Endpoint::send_to_named(name, pack(value, buffers, ports));
}

// [value], or undefined if nothing waits.
Value receive(Port& port) {
  const std::shared_ptr<Message> message = port.endpoint() == nullptr ? nullptr : port.endpoint()->take();
  if (message == nullptr) return {};
  // That may have been the last before the end.
  uv_async_send(port.as<uv_async_t>());
  return array_of(unpack(*message));
}

Value open_pair() {
  auto [one, other] = Endpoint::make_pair();
  return array_of(std::make_unique<Port>(std::move(one)), std::make_unique<Port>(std::move(other)));
}

std::unique_ptr<Port> open_named(const std::string& name) { return std::make_unique<Port>(Endpoint::make_named(name)); }

bool is_open(Port& port) { return port.endpoint() != nullptr; }

EVPACK_BINDINGS(messaging, pure<clone>("clone"), effect<post>("post"), effect<post_to_named>("postToNamed"),
                effect<receive>("receive"), effect<open_pair>("openPair"), effect<open_named>("openNamed"),
                launch_state<is_open>("isOpen"), effect<&Port::listen>("listen"),
                effect<&Port::set_receiving>("setReceiving"), effect<&Port::drain>("drain"),
                effect<&Port::close_after_batch>("close"));

}  // namespace

Port::Port(std::unique_ptr<Endpoint> endpoint) : Native("MessagePort"), endpoint_(std::move(endpoint)) {
  uv_async_init(Env::current().loop(), as<uv_async_t>(), [](uv_async_t* wake) { owner_of<Port>(wake).on_wake(); });
  unref();
  endpoint_->set_wake(as<uv_async_t>());
  if (endpoint_->has_ended()) uv_async_send(as<uv_async_t>());
}

void Port::send(const std::shared_ptr<Message>& message) {
  endpoint_->send(message);
  has_sent_ = true;
}

void Port::set_receiving(bool receiving) {
  receiving_ = receiving;
  if (receiving && endpoint_ != nullptr) uv_async_send(as<uv_async_t>());
}

std::unique_ptr<Endpoint> Port::detach() {
  if (endpoint_ != nullptr) endpoint_->set_wake(nullptr);
  close(std::nullopt);
  return std::move(endpoint_);
}

bool Port::deliver_next() {
  if (endpoint_ == nullptr || !Env::current().can_call_js()) return false;
  const std::shared_ptr<Message> message = endpoint_->take();
  if (message == nullptr) return false;
  const CallbackScope scope;
  Event event = Event::kMessage;
  Value value;
  {
    const v8::TryCatch caught(isolate());
    try {
      value = unpack(*message);
    } catch (...) {
      if (caught.HasTerminated()) return false;
      event = Event::kUnreadable;
      value = caught.HasCaught() ? caught.Exception() : caught_to_js();
    }
  }
  listener_.call(event, value);
  return true;
}

void Port::drain() {
  while (deliver_next()) {
  }
}

void Port::on_wake() {
  if (endpoint_ == nullptr) return;
  // A listener that keeps posting to itself must not starve the loop. Each new message signals again.
  constexpr size_t kLeastBatch = 1000;
  size_t budget = std::max(endpoint_->waiting(), kLeastBatch);
  is_in_batch_ = true;
  has_sent_ = false;
  while (receiving_ && budget-- > 0 && deliver_next()) {
  }
  is_in_batch_ = false;
  if (endpoint_ != nullptr && (is_close_wanted_ || endpoint_->has_ended())) detach();
  // A listener that answered is in a conversation, and the next message is likely to come at once.
  if (has_sent_ && endpoint_ != nullptr && uv_backend_timeout(as<uv_async_t>()->loop) != 0) {
    spin_.wait(uv_hrtime(), [this] { return endpoint_->waiting() > 0; });
  }
}

void Port::close_after_batch() {
  is_close_wanted_ = true;
  if (!is_in_batch_ && endpoint_ != nullptr) closing_endpoint_ = detach();
}

void Port::on_closed() {
  closing_endpoint_.reset();
  if (listener_) listener_.call(Event::kClosed);
  listener_.reset();
}

}  // namespace evpack
