// An addon that uses each area of Node-API once.
#define NAPI_VERSION 10
#include <node_api.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Defines a function that has its first three arguments in `args`.
#define FUNCTION(name)                                                         \
  static napi_value name##_body(napi_env env, napi_value self, napi_value* args); \
  static napi_value name(napi_env env, napi_callback_info info) {              \
    size_t count = 3;                                                          \
    napi_value self, args[3];                                                  \
    napi_get_cb_info(env, info, &count, args, &self, NULL);                    \
    return name##_body(env, self, args);                                       \
  }                                                                            \
  static napi_value name##_body(napi_env env, napi_value self, napi_value* args)

static napi_value number(napi_env env, double value) {
  napi_value result;
  napi_create_double(env, value, &result);
  return result;
}

static napi_value text(napi_env env, const char* value) {
  napi_value result;
  napi_create_string_utf8(env, value, NAPI_AUTO_LENGTH, &result);
  return result;
}

static int finalized;
static void count_and_free(napi_env env, void* data, void* hint) {
  finalized++;
  free(data);
}
FUNCTION(finalizedCount) { return number(env, finalized); }

// The first bytes of a string's UTF-8, or else why not.
FUNCTION(truncate4) {
  char bytes[5];
  const napi_extended_error_info* error;
  if (napi_get_value_string_utf8(env, args[0], bytes, sizeof bytes, NULL) == napi_ok) return text(env, bytes);
  napi_get_last_error_info(env, &error);
  napi_throw_type_error(env, "BAD_TEXT", error->error_message);
  return NULL;
}

FUNCTION(negate) {
  uint64_t words[4];
  size_t count = 4;
  int sign;
  napi_value result;
  napi_get_value_bigint_words(env, args[0], &sign, &count, words);
  napi_create_bigint_words(env, !sign, count, words, &result);
  return result;
}

// Calls a function, and gives [status, status of a second try, exception].
FUNCTION(attempt) {
  napi_value report, thrown;
  napi_create_array(env, &report);
  const napi_status first = napi_call_function(env, self, args[0], 0, NULL, NULL);
  const napi_status second = napi_call_function(env, self, args[0], 0, NULL, NULL);
  napi_get_and_clear_last_exception(env, &thrown);
  napi_set_element(env, report, 0, number(env, first));
  napi_set_element(env, report, 1, number(env, second));
  napi_set_element(env, report, 2, thrown);
  return report;
}

FUNCTION(words) {
  uint32_t offset;
  napi_value result = NULL;
  napi_get_value_uint32(env, args[1], &offset);
  napi_create_typedarray(env, napi_uint32_array, 1, args[0], offset, &result);
  return result;
}

FUNCTION(lend) {
  napi_value result;
  napi_create_external_buffer(env, 4, strdup("lent"), count_and_free, NULL, &result);
  return result;
}

static const napi_type_tag kCounterTag = {1, 2};

FUNCTION(Counter) {
  napi_wrap(env, self, calloc(1, sizeof(int)), count_and_free, NULL, NULL);
  napi_type_tag_object(env, self, &kCounterTag);
  return self;
}

FUNCTION(next) {
  int* count;
  napi_unwrap(env, self, (void**)&count);
  return number(env, ++*count);
}

FUNCTION(isCounter) {
  bool is;
  napi_value result;
  napi_check_object_type_tag(env, args[0], &kCounterTag, &is);
  napi_get_boolean(env, is, &result);
  return result;
}

// With an argument it keeps that weakly. It gives what it still has.
FUNCTION(weak) {
  static napi_ref kept;
  napi_valuetype type;
  napi_value result;
  napi_typeof(env, args[0], &type);
  if (type != napi_undefined) napi_create_reference(env, args[0], 0, &kept);
  napi_get_reference_value(env, kept, &result);
  return result;
}

typedef struct {
  napi_async_work work;
  napi_ref callback;
  double value;
} Job;

static void square(napi_env env, void* data) { ((Job*)data)->value *= ((Job*)data)->value; }

static void report_square(napi_env env, napi_status status, void* data) {
  Job* job = data;
  napi_value callback, result = number(env, job->value);
  napi_get_reference_value(env, job->callback, &callback);
  napi_call_function(env, callback, callback, 1, &result, NULL);
  napi_delete_reference(env, job->callback);
  napi_delete_async_work(env, job->work);
  free(job);
}

FUNCTION(squareLater) {
  Job* job = malloc(sizeof(Job));
  napi_get_value_double(env, args[0], &job->value);
  napi_create_reference(env, args[1], 1, &job->callback);
  napi_create_async_work(env, NULL, text(env, "square"), square, report_square, job, &job->work);
  napi_queue_async_work(env, job->work);
  return NULL;
}

typedef struct {
  napi_threadsafe_function function;
  napi_deferred done;
  pthread_t thread;
  uint32_t count;
} Producer;

static void* produce(void* data) {
  Producer* producer = data;
  for (uintptr_t i = 1; i <= producer->count; i++) {
    if (napi_call_threadsafe_function(producer->function, (void*)i, napi_tsfn_blocking) != napi_ok) return NULL;
  }
  napi_release_threadsafe_function(producer->function, napi_tsfn_release);
  return NULL;
}

static void consume(napi_env env, napi_value callback, void* context, void* data) {
  if (env == NULL) return;
  napi_value item = number(env, (double)(uintptr_t)data);
  napi_call_function(env, callback, callback, 1, &item, NULL);
}

static void join(napi_env env, void* data, void* hint) {
  Producer* producer = data;
  pthread_join(producer->thread, NULL);
  napi_resolve_deferred(env, producer->done, text(env, "joined"));
  free(producer);
}

// Counts from another thread, through a queue of two.
FUNCTION(countTo) {
  Producer* producer = malloc(sizeof(Producer));
  napi_value promise;
  napi_get_value_uint32(env, args[0], &producer->count);
  napi_create_promise(env, &producer->done, &promise);
  napi_create_threadsafe_function(env, args[1], NULL, text(env, "count"), 2, 1, producer, join, NULL, consume, &producer->function);
  pthread_create(&producer->thread, NULL, produce, producer);
  return promise;
}

static void say(void* line) {
  puts(line);
  fflush(stdout);
}
static void say_finalized(napi_env env, void* line, void* hint) { say(line); }

FUNCTION(sayGoodbye) {
  napi_set_instance_data(env, "instance data", say_finalized, NULL);
  napi_add_finalizer(env, self, "object", say_finalized, NULL, NULL);
  napi_add_env_cleanup_hook(env, say, "first hook");
  napi_add_env_cleanup_hook(env, say, "second hook");
  return NULL;
}

#define METHOD(name) {#name, NULL, name, NULL, NULL, NULL, napi_default_jsproperty, NULL}

NAPI_MODULE_INIT() {
  const napi_property_descriptor members[] = {METHOD(next), {"is", NULL, isCounter, NULL, NULL, NULL, napi_static, NULL}};
  const napi_property_descriptor functions[] = {METHOD(finalizedCount), METHOD(truncate4), METHOD(negate), METHOD(attempt),
      METHOD(words), METHOD(lend), METHOD(weak), METHOD(squareLater), METHOD(countTo), METHOD(sayGoodbye)};
  napi_value counter;
  napi_define_class(env, "Counter", NAPI_AUTO_LENGTH, Counter, NULL, 2, members, &counter);
  napi_set_named_property(env, exports, "Counter", counter);
  napi_define_properties(env, exports, sizeof functions / sizeof *functions, functions);
  return exports;
}
