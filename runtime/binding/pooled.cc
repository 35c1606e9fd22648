#include "runtime/binding/pooled.h"

#include "runtime/binding/pool_waiter.h"
#include "runtime/util/job_observer.h"

namespace evpack {

void PoolJob::keep(v8::Local<v8::Value> value) {
  if (!value->IsObject()) return;
  if (value->IsArray()) {
    for (const auto item : from_js<std::vector<v8::Local<v8::Value>>>(value)) {
      if (!item->IsArray()) keep(item);
    }
  } else if (auto memory = pin_bytes(value)) {
    kept_memory_.push_back(std::move(memory));
  } else {
    kept_values_.emplace_back(isolate(), value);
  }
}

void PoolJob::start(std::unique_ptr<PoolJob> job, Callback done) {
  job->done_ = std::move(done);
  job->request_.data = job.get();
  Env::current().state<JobObserver>().job_started(job.get());
  job->waiter_ = Env::current().state<PoolWaiter>().watch();
  const auto work = [](uv_work_t* request) {
    auto* self = static_cast<PoolJob*>(request->data);
    try {
      self->run();
    } catch (...) {
      self->error_ = std::current_exception();
    }
    if (self->waiter_ != nullptr) self->waiter_->has_run(self);
  };
  const auto after = [](uv_work_t* request, int /*status*/) {
    const std::unique_ptr<PoolJob> self(static_cast<PoolJob*>(request->data));
    if (self->waiter_ == nullptr || self->waiter_->claim(self.get())) self->finish();
  };
  uv_queue_work(Env::current().loop(), &job.release()->request_, work, after);
}

void PoolJob::finish() {
  if (!Env::current().can_call_js()) return;
  const CallbackScope scope;
  Env::current().state<JobObserver>().job_ended(this, [&] {
    try {
      if (error_) std::rethrow_exception(error_);
      done_.call(nullptr, result());
    } catch (...) {
      done_.call(caught_to_js());
    }
  });
}

}  // namespace evpack
