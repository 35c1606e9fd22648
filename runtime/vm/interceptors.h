// Makes a context's global object read from, and write to, a sandbox.
#pragma once

#include <v8.h>

namespace evpack {

class Forwarding {
 public:
  explicit Forwarding(v8::Local<v8::Object> sandbox);

  v8::Local<v8::ObjectTemplate> global_template() const;

  // Until this is called nothing is forwarded, so V8's own globals stay out of the sandbox.
  void start(v8::Local<v8::Context> realm) const;

 private:
  v8::Local<v8::Object> sandbox_;
  v8::Local<v8::Object> link_;
};

}  // namespace evpack
