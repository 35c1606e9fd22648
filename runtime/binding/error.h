// C++ exceptions that a binding may throw. The binding layer turns them into JavaScript errors.
// None may unwind through V8 or a C library, so code that those call back must catch its own.
#pragma once

#include <v8.h>

#include <concepts>
#include <cstdint>
#include <string>
#include <utility>

namespace evpack {

// Subclass this for an error with more properties. Errors hold no V8 handle, so any thread may throw one.
class Error {
 public:
  enum class Type : uint8_t { kError, kTypeError, kRangeError, kSyntaxError };

  // An empty code makes an error without the property.
  Error(Type type, std::string code, std::string message)
      : type_(type), code_(std::move(code)), message_(std::move(message)) {}
  Error(std::string code, std::string message) : Error(Type::kError, std::move(code), std::move(message)) {}
  Error(const Error&) = default;
  virtual ~Error() = default;

  const std::string& code() const { return code_; }
  const std::string& message() const { return message_; }
  virtual v8::Local<v8::Object> to_js() const;

 private:
  Type type_;
  std::string code_;
  std::string message_;
};

// Reads as Node's "ENOENT: no such file or directory, open 'path'". The status is libuv's, so negative.
class SystemError : public Error {
 public:
  SystemError(int status, const char* syscall, std::string path = {}, std::string destination = {});
  int status() const { return status_; }
  v8::Local<v8::Object> to_js() const override;

 private:
  int status_;
  const char* syscall_;
  std::string path_;
  std::string destination_;
};

// JavaScript has already thrown, or is being terminated.
struct PendingException {};

template <class T>
v8::Local<T> check(v8::MaybeLocal<T> maybe) {
  v8::Local<T> value;
  if (!maybe.ToLocal(&value)) throw PendingException{};
  return value;
}

template <class T>
T check(const v8::Maybe<T>& maybe) {
  if (maybe.IsNothing()) throw PendingException{};
  return maybe.FromJust();
}

template <std::signed_integral T>
T check_status(T status, const char* syscall) {
  if (status < 0) throw SystemError(static_cast<int>(status), syscall);
  return status;
}

// Inside a catch block: the caught exception as a JavaScript value. Empty for a PendingException.
v8::Local<v8::Value> caught_to_js();

// Inside a catch block: throws the caught exception in JavaScript.
void throw_caught_in_js();

}  // namespace evpack
