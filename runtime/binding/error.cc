#include "runtime/binding/error.h"

#include <absl/strings/str_cat.h>

#include "runtime/binding/convert.h"
#include "runtime/binding/system.h"
#include "runtime/payload/payload.h"

namespace evpack {
namespace {

std::string describe(int status, const char* syscall, const std::string& path, const std::string& destination) {
  std::string message = absl::StrCat(status_name(status), ": ", status_message(status), ", ", syscall);
  if (!path.empty()) absl::StrAppend(&message, " '", path, "'");
  if (!destination.empty()) absl::StrAppend(&message, " -> '", destination, "'");
  return message;
}

v8::Local<v8::Object> make_error(Error::Type type, std::string_view message) {
  const v8::Local<v8::String> text = utf8_string(message);
  switch (type) {
    case Error::Type::kTypeError:
      return v8::Exception::TypeError(text).As<v8::Object>();
    case Error::Type::kRangeError:
      return v8::Exception::RangeError(text).As<v8::Object>();
    case Error::Type::kSyntaxError:
      return v8::Exception::SyntaxError(text).As<v8::Object>();
    case Error::Type::kError:
      break;
  }
  return v8::Exception::Error(text).As<v8::Object>();
}

}  // namespace

v8::Local<v8::Object> Error::to_js() const {
  Record error(make_error(type_, message_));
  if (!code_.empty()) error.set("code", code_);
  return error.to_js();
}

SystemError::SystemError(int status, const char* syscall, std::string path, std::string destination)
    : Error(status_name(status), describe(status, syscall, path, destination)),
      status_(status),
      syscall_(syscall),
      path_(std::move(path)),
      destination_(std::move(destination)) {}

v8::Local<v8::Object> SystemError::to_js() const {
  Record error(make_error(Type::kError, message()));
  error.set("errno", status_).set("code", code()).set("syscall", syscall_);
  if (!path_.empty()) error.set("path", path_);
  if (!destination_.empty()) error.set("dest", destination_);
  return error.to_js();
}

v8::Local<v8::Value> caught_to_js() try {
  try {
    throw;
  } catch (const Error& error) {
    return error.to_js();
  } catch (const DamagedArchive& error) {
    exit_damaged(error);
  } catch (const std::bad_alloc&) {
    return Error(Error::Type::kRangeError, "ERR_MEMORY_ALLOCATION_FAILED", "Failed to allocate memory").to_js();
  } catch (const std::exception& error) {
    return Error("", error.what()).to_js();
  }
} catch (const PendingException&) {
  return {};
}

void throw_caught_in_js() {
  if (isolate()->IsExecutionTerminating()) return;
  const v8::Local<v8::Value> error = caught_to_js();
  if (!error.IsEmpty()) isolate()->ThrowException(error);
}

}  // namespace evpack
