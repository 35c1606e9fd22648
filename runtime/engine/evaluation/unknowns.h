// Lets evaluation go on past a read of launch state that the launch can do again.
//
// App code gets an object, an unknown, in place of the result. Every function that holds one is stepped through, so
// that no instruction runs on it: internal/snapshot/unknowns records what the instruction would do, or ends evaluation.
#pragma once

#include <v8.h>

#include <functional>
#include <memory>
#include <span>
#include <string_view>

namespace evpack {

namespace proof {
class Stepper;
struct Step;
class UnknownPlaces;
}  // namespace proof

class Unknowns {
 public:
  Unknowns(proof::Stepper& stepper, std::function<void()> on_clock_read);
  ~Unknowns();
  Unknowns(const Unknowns&) = delete;
  Unknowns& operator=(const Unknowns&) = delete;

  // For each step, in this order. The first gives the accumulator what the instruction before was to leave in it.
  void deliver(proof::Step& step);
  void before(proof::Step& step);

  // Called while a variable of the environment is read. If true, the code gets an unknown in place of the answer.
  bool stand_in_for_variable(std::string_view name, bool is_own_code);

  // Whether code has gone one way on a guess about an unknown that some launches will find wrong.
  bool has_guesses() const;

  // Goes on from what an earlier one has saved.
  void reopen();
  proof::UnknownPlaces& places();

  // Leaves the record and the places of the unknowns for the launch. False if it could not fill them.
  bool save(std::span<const v8::Local<v8::Value>> parked_generators);

 private:
  class Tracker;
  std::unique_ptr<Tracker> tracker_;
};

}  // namespace evpack
