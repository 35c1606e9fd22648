#include "runtime/core/options.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>

#include "runtime/binding/binding.h"
#include "runtime/binding/sandbox.h"
#include "runtime/core/heap_options.h"
#include "runtime/payload/payload.h"

namespace evpack {
namespace {

constexpr std::string_view kWithValue =
    " --conditions --cpu-prof-dir --cpu-prof-interval --cpu-prof-name --debug-port --diagnostic-dir --disable-proto"
    " --disable-warning --dns-result-order --env-file --env-file-if-exists --eval --experimental-loader"
    " --heap-prof-dir --heap-prof-interval --heap-prof-name --heapsnapshot-near-heap-limit --heapsnapshot-signal"
    " --http-parser --icu-data-dir --import --input-type --inspect-port --inspect-publish-uid --localstorage-file"
    " --max-http-header-size --max-old-space-size-percentage --network-family-autoselection-attempt-timeout"
    " --openssl-config --redirect-warnings --report-dir --report-directory --report-filename --report-signal"
    " --require --secure-heap --secure-heap-min --test-concurrency --test-name-pattern --test-reporter"
    " --test-reporter-destination --test-skip-pattern --test-timeout --experimental-test-tag-filter"
    " --test-coverage-branches --test-coverage-exclude --test-coverage-functions --test-coverage-include"
    " --test-coverage-lines --test-isolation --test-random-seed --test-shard --title --tls-cipher-list"
    " --test-global-setup --test-rerun-failures"
    " --tls-keylog --trace-event-categories --trace-event-file-pattern --trace-require-module --unhandled-rejections"
    " --use-largepages --v8-pool-size --experimental-package-map --es-module-specifier-resolution --watch-kill-signal"
    " --experimental-specifier-resolution --allow-fs-read --allow-fs-write --security-revert ";

// Each may also be written with "--no-".
constexpr std::string_view kSwitches =
    " --abort-on-uncaught-exception --addons --async-context-frame --check --classic --cpu-prof --deprecation"
    " --disable-sigusr1 --disable-wasm-trap-handler --enable-network-family-autoselection --enable-source-maps"
    " --expose-internals --extra-info-on-fatal-exception --force-async-hooks-checks --force-context-aware"
    " --force-node-api-uncaught-exceptions-policy --global-search-paths --heap-prof --insecure-http-parser --inspect"
    " --inspect-brk --inspect-wait --interactive --napi-modules --network-family-autoselection --node-snapshot"
    " --openssl-legacy-provider --openssl-shared-config --pending-deprecation --preserve-symlinks"
    " --preserve-symlinks-main --print --report-compact --report-exclude-env --report-exclude-network"
    " --report-on-fatalerror --report-on-signal --report-uncaught-exception --require-module --strip-types"
    " --test --test-coverage-include-all --test-force-exit --test-only --test-randomize --test-update-snapshots"
    " --throw-deprecation --tls-max-v1.2 --tls-max-v1.3 --tls-min-v1.0 --tls-min-v1.1 --tls-min-v1.2 --tls-min-v1.3"
    " --trace-deprecation --trace-env --trace-events-enabled --trace-exit --trace-promises --trace-sigint"
    " --trace-sync-io --trace-tls --trace-uncaught --trace-warnings --track-heap-objects --use-bundled-ca"
    " --use-env-proxy --use-openssl-ca --use-system-ca --version --warnings --webstorage --zero-fill-buffers"
    " --debug-arraybuffer-allocations --entry-url --help --node-memory-debug --v8-options --verify-base-objects"
    " --watch-preserve-output --worker-snapshot --trace-env-js-stack --trace-env-native-stack"
    " --frozen-intrinsics --experimental-abortcontroller --experimental-addon-modules --experimental-bench"
    " --experimental-detect-module --experimental-dtls --experimental-eventsource --experimental-fetch"
    " --experimental-ffi --experimental-global-customevent --experimental-global-navigator"
    " --experimental-global-webcrypto --experimental-import-meta-resolve --experimental-import-text"
    " --experimental-inspector-network-resource --experimental-json-modules --experimental-modules"
    " --experimental-network-inspection --experimental-print-required-tla --experimental-quic"
    " --experimental-repl-await --experimental-report --experimental-shadow-realm --experimental-sqlite"
    " --experimental-storage-inspection --experimental-stream-iter --experimental-test-coverage"
    " --experimental-test-module-mocks --experimental-test-snapshots --experimental-top-level-await"
    " --experimental-vfs --experimental-vm-modules --experimental-wasi-unstable-preview1 --experimental-wasm-modules"
    " --experimental-web-worker --experimental-websocket --experimental-webstorage --experimental-worker"
    " --experimental-worker-inspection --allow-addons --allow-child-process --allow-ffi --allow-inspector --allow-net"
    " --allow-wasi --allow-worker --watch ";

// Going on without one of these would drop a protection, or run something other than what was asked for.
constexpr std::string_view kRefused =
    " --build-sea --build-snapshot --enable-fips --experimental-config-file --experimental-default-config-file"
    " --experimental-permission --experimental-sea-config --force-fips --permission-audit"
    " --permission --run --snapshot-blob --watch-path ";

// NODE_OPTIONS may hold all of Node's other options, and of V8's only those in the second list.
constexpr std::string_view kCommandLineOnly =
    " --check --env-file --env-file-if-exists --eval --experimental-test-tag-filter --expose-internals --help"
    " --interactive --print --test --test-concurrency --test-force-exit --test-timeout --test-update-snapshots"
    " --security-revert --v8-options --version --watch ";
constexpr std::string_view kEngineFlagsInEnvironment =
    " --disallow-code-generation-from-strings --enable-etw-stack-walking --expose-gc"
    " --interpreted-frames-native-stack --jitless --max-heap-size --max-old-space-size --max-semi-space-size"
    " --perf-basic-prof --perf-basic-prof-only-functions --perf-prof --perf-prof-unwinding-info --stack-trace-limit ";

bool lists(std::string_view list, std::string_view name) { return list.contains(absl::StrCat(" ", name, " ")); }

std::string long_name(std::string name) {
  static constexpr std::pair<std::string_view, std::string_view> kAliases[] = {
      {"-C", "--conditions"},
      {"-c", "--check"},
      {"-e", "--eval"},
      {"-i", "--interactive"},
      {"-p", "--print"},
      {"-r", "--require"},
      {"-v", "--version"},
      {"-pe", "--print"},
      {"--loader", "--experimental-loader"},
      {"--experimental-test-isolation", "--test-isolation"},
      {"-h", "--help"},
      {"--experimental-require-module", "--require-module"},
      {"--no-experimental-require-module", "--no-require-module"},
      {"--experimental-strip-types", "--strip-types"},
      {"--no-experimental-strip-types", "--no-strip-types"}};
  std::ranges::replace(name, '_', '-');
  for (const auto& [alias, full] : kAliases) {
    if (name == alias) return std::string(full);
  }
  return name;
}

std::string positive_of(const std::string& name) { return name.starts_with("--no-") ? "--" + name.substr(5) : name; }

bool is_switch(const std::string& name) { return lists(kSwitches, positive_of(name)); }

void check_value(const NodeOption& option) {
  static constexpr std::pair<std::string_view, std::string_view> kChoices[] = {
      {"--disable-proto", " delete throw "},
      {"--dns-result-order", " ipv4first ipv6first verbatim "},
      {"--input-type", " commonjs commonjs-typescript module module-typescript "},
      {"--test-isolation", " none process "},
      {"--trace-require-module", " all no-node-modules "},
      {"--unhandled-rejections", " none strict throw warn warn-with-error-code "},
      {"--use-largepages", " off on silent "}};
  for (const auto& [name, choices] : kChoices) {
    if (option.name == name && !lists(choices, option.value)) throw Error("", "invalid value for " + option.name);
  }
}

void check_combination(std::span<const NodeOption> options) {
  static constexpr std::pair<std::string_view, std::string_view> kExclusive[] = {
      {"--check", "--eval"},
      {"--test", "--check"},
      {"--test", "--eval"},
      {"--test", "--interactive"},
      {"--tls-min-v1.3", "--tls-max-v1.2"},
      {"--use-openssl-ca", "--use-bundled-ca"},
      {"--use-openssl-ca", "--use-system-ca"}};
  const auto has = [&](std::string_view name) { return std::ranges::contains(options, name, &NodeOption::name); };
  for (const auto& [first, second] : kExclusive) {
    if (has(first) && has(second))
      throw Error("", absl::StrCat("either ", first, " or ", second, " can be used, not both"));
  }
  if (has("--watch") && !has("--test")) throw Error("", "--watch is not available in evpack, except with --test");
  for (const std::string_view profiler : {"--cpu-prof", "--heap-prof"}) {
    for (const std::string_view setting : {"-name", "-dir", "-interval"}) {
      if (has(absl::StrCat(profiler, setting)) && !has(profiler))
        throw Error("", absl::StrCat(profiler, setting, " must be used with ", profiler));
    }
  }
}

// With its equals sign, if it has one.
std::string_view name_as_written(std::string_view word) {
  return word.substr(0, std::min(word.find('='), word.size()) + 1);
}

void check_allowed_in_environment(const std::string& name, std::string_view word) {
  const std::string positive = positive_of(name);
  const bool is_known = lists(kWithValue, positive) || is_switch(name) || lists(kEngineFlagsInEnvironment, positive);
  if (!is_known || lists(kCommandLineOnly, positive)) {
    throw Error("", absl::StrCat(name_as_written(word), " is not allowed in NODE_OPTIONS"));
  }
}

std::string old_space_flag(const std::string& percentage) {
  double share = 0;
  if (!absl::SimpleAtod(percentage, &share) || !(share > 0 && share <= 100)) {
    throw Error("", "--max-old-space-size-percentage must be greater than 0 and up to 100. Got: " + percentage);
  }
  const uint64_t limit = uv_get_constrained_memory();
  const uint64_t megabytes = std::min(uv_get_total_memory(), limit > 0 ? limit : UINT64_MAX) >> 20;
  return absl::StrCat("--max-old-space-size=", static_cast<uint64_t>(static_cast<double>(megabytes) * share / 100));
}

bool is_option(std::string_view word) { return word.size() > 1 && word[0] == '-'; }

std::vector<v8::Local<v8::Array>> options() {
  std::vector<v8::Local<v8::Array>> pairs;
  for (const NodeOption& option : Env::current().state<LaunchArguments>().options) {
    pairs.push_back(array_of(option.name, option.has_value ? to_js(option.value) : to_js(true)));
  }
  return pairs;
}

v8::Local<v8::Array> option_names() {
  return array_of(kWithValue, kSwitches, kCommandLineOnly, kEngineFlagsInEnvironment);
}

// V8 then ends the process.
void print_engine_flags() { v8::V8::SetFlagsFromString("--help"); }

std::string program() { return Env::current().state<LaunchArguments>().program; }

std::vector<std::string> arguments() {
  // A rehearsal goes on with its own.
  if (in_sandbox) sandbox->needs_launch("process.argv");
  return Env::current().state<LaunchArguments>().arguments;
}

std::vector<std::string> exec_arguments() { return Env::current().state<LaunchArguments>().exec_arguments; }

// A snapshot with evaluated modules is used only with the build's options: see Guard::Kind::kNoAddedOptions.
// In the build too, where the executable is the tool.
bool runs_packed_app() { return in_sandbox || is_packed_app(); }

EVPACK_BINDINGS(options, pure<options>("options"), pure<option_names>("names"), pure<exec_arguments>("execArguments"),
                launch_state<program>("program"), pure<arguments>("arguments"),
                effect<print_engine_flags>("printEngineFlags"), pure<runs_packed_app>("isPacked"));

}  // namespace

size_t parse_node_options(std::span<const std::string> words, LaunchArguments& launch, OptionSource source) {
  // Whoever launches the app cannot correct a number that it works out for its child.
  const Excess excess = source == OptionSource::kApp ? Excess::kTrim : Excess::kRefuse;
  size_t next = 0;
  while (next < words.size() && is_option(words[next]) && words[next] != "--") {
    const std::string& word = words[next++];
    const size_t equals = word.find('=');
    NodeOption option{long_name(word.substr(0, equals)), "", equals != std::string::npos};
    if (option.has_value) option.value = word.substr(equals + 1);

    if (lists(kRefused, option.name)) throw Error("", option.name + " is not available in evpack");
    if (option.name == "--debug" || option.name == "--debug-brk") {
      throw Error("",
                  "[DEP0062]: `node --debug` and `node --debug-brk` are invalid. "
                  "Please use `node --inspect` and `node --inspect-brk` instead.");
    }
    if (source == OptionSource::kEnvironment) check_allowed_in_environment(option.name, word);

    const bool value_follows = next < words.size() && !is_option(words[next]);
    if (option.name == "--print" && (option.has_value || value_follows)) {
      launch.options.push_back({"--print", "", false});
      option.name = "--eval";
    }
    if (lists(kWithValue, option.name)) {
      if (option.has_value ? option.value.empty() : !value_follows) throw Error("", word + " requires an argument");
      if (!std::exchange(option.has_value, true)) {
        // A backslash lets a value start with a dash.
        option.value = words[next].substr(words[next].starts_with("\\-") ? 1 : 0);
        next++;
      }
    } else if (lists(kWithValue, positive_of(option.name))) {
      throw Error("", word + " is an invalid negation because it is not a boolean option");
    } else if (is_switch(option.name)) {
      const std::string positive = positive_of(option.name);
      std::erase_if(launch.options, [&](const NodeOption& earlier) { return positive_of(earlier.name) == positive; });
    } else {
      launch.engine_flags.push_back(fit_heap_flag(word, excess));
    }
    check_value(option);
    launch.options.push_back(std::move(option));
  }
  // Last, because it overrides --max-old-space-size wherever that stands.
  for (const NodeOption& option : launch.options) {
    if (option.name == "--max-old-space-size-percentage")
      launch.engine_flags.push_back(fit_heap_flag(old_space_flag(option.value), excess));
  }
  if (source == OptionSource::kEnvironment && next < words.size() && words[next] == "--") {
    throw Error("", "-- is not allowed in NODE_OPTIONS");
  }
  check_combination(launch.options);
  return next;
}

void add_options_of_variables(LaunchArguments& launch, absl::FunctionRef<bool(const char*)> is_on) {
  static constexpr std::pair<const char*, const char*> kSwitchByVariable[] = {
      {"NODE_PENDING_DEPRECATION", "--pending-deprecation"},
      {"NODE_PRESERVE_SYMLINKS", "--preserve-symlinks"},
      {"NODE_PRESERVE_SYMLINKS_MAIN", "--preserve-symlinks-main"}};
  for (const auto& [variable, option] : kSwitchByVariable) {
    if (is_on(variable)) parse_node_options(std::array{std::string(option)}, launch);
  }
}

LaunchArguments packed_options() {
  LaunchArguments launch;
  if (const Archive::Entry* entry = payload().find(section::kOptions)) {
    const std::vector<std::string> words = absl::StrSplit(payload().read(*entry), '\n', absl::SkipEmpty());
    parse_node_options(words, launch);
  }
  return launch;
}

std::vector<std::string> split_option_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_quotes = false;
  bool in_word = false;
  for (size_t i = 0; i < text.size(); i++) {
    if (text[i] == '"') {
      in_quotes = !in_quotes;
    } else if (text[i] == ' ' && !in_quotes) {
      in_word = false;
    } else {
      if (text[i] == '\\' && in_quotes) i++;
      if (i == text.size()) {
        throw Error("", "invalid value for NODE_OPTIONS (invalid escape)");
      }
      if (!std::exchange(in_word, true)) words.emplace_back();
      words.back() += text[i];
    }
  }
  if (in_quotes) throw Error("", "invalid value for NODE_OPTIONS (unterminated string)");
  return words;
}

}  // namespace evpack
