// The variables behind process.env.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace evpack {

// Per thread, in Env::state(). Any thread may use a copy.
struct Environment {
  // A worker's own variables. Null for the process's real ones.
  std::shared_ptr<std::map<std::string, std::string, std::less<>>> own;

  std::optional<std::string> get(const std::string& name) const;
  void set(const std::string& name, const std::optional<std::string>& value) const;
  std::vector<std::string> names() const;
};

}  // namespace evpack
