// An SQLite connection, and the objects that must not outlive it.
#pragma once

#include <sqlite3.h>
#include <v8.h>

#include <memory>
#include <unordered_set>

#include "runtime/binding/convert.h"

namespace evpack::sqlite {

class SqliteError : public Error {
 public:
  SqliteError(int status, const char* message) : Error("ERR_SQLITE_ERROR", message), status_(status) {}
  explicit SqliteError(int status) : SqliteError(status, sqlite3_errstr(status)) {}
  v8::Local<v8::Object> to_js() const override;

 private:
  int status_;
};

inline void require_state(bool holds, const char* otherwise) {
  if (!holds) throw Error("ERR_INVALID_STATE", otherwise);
}

class Dependent;

class Connection {
 public:
  explicit Connection(sqlite3* handle) : handle_(handle) {}
  ~Connection() { close(); }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  // Throws once it is closed.
  sqlite3* handle() const;
  bool is_open() const { return handle_ != nullptr; }
  bool is_in_callback() const { return callback_depth_ > 0; }
  void close();
  void release_dependents(bool only_statements);

  // Throws what a callback threw, or else the connection's error if the status is one.
  void check(int status);

  // Runs code that SQLite has called back. If that throws, the result is false, and the next check() throws it.
  template <class Action>
  bool guard(Action action) {
    if (!thrown_.IsEmpty() || is_silenced_) return false;
    const v8::HandleScope handles(isolate());
    const v8::TryCatch caught(isolate());
    callback_depth_++;
    try {
      action();
    } catch (...) {
      throw_caught_in_js();
    }
    callback_depth_--;
    if (caught.HasCaught() && !caught.HasTerminated()) thrown_.Reset(isolate(), caught.Exception());
    return !caught.HasCaught();
  }

  v8::Global<v8::Function> authorizer;
  v8::Global<v8::Function> query_observer;

 private:
  friend class Dependent;

  sqlite3* handle_;
  std::unordered_set<Dependent*> dependents_;
  v8::Global<v8::Value> thrown_;
  int callback_depth_ = 0;
  bool is_silenced_ = false;
};

// A statement, a session or a backup. A subclass's destructor calls let_go().
class Dependent {
 public:
  explicit Dependent(std::shared_ptr<Connection> connection);
  virtual ~Dependent();
  Dependent(const Dependent&) = delete;
  Dependent& operator=(const Dependent&) = delete;

  // Frees what SQLite holds for it. It calls no JavaScript, as the collector may be running.
  void let_go();
  virtual bool is_statement() const { return false; }

 protected:
  virtual void free_handle() = 0;
  Connection& connection() const { return *connection_; }

 private:
  std::shared_ptr<Connection> connection_;
};

// What JavaScript holds.
class Database : public Native<Database> {
 public:
  explicit Database(sqlite3* handle) : connection(std::make_shared<Connection>(handle)) {}
  void shut_down() override { connection->close(); }

  const std::shared_ptr<Connection> connection;
};

// An integer that a number cannot hold exactly is an error, unless `as_bigint` is set.
v8::Local<v8::Value> value_to_js(sqlite3_value* value, bool as_bigint);

inline v8::Local<v8::Value> text_or_null(const char* text) { return text != nullptr ? to_js(text) : to_js(nullptr); }

}  // namespace evpack::sqlite
