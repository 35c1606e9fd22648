#include "packer/cli/command_line.h"

#include <CLI/CLI.hpp>

#include "packer/cli/build_command.h"
#include "packer/cli/completion.h"
#include "packer/inspect/inspect.h"
#include "packer/snapshot/recorded_profile.h"
#include "runtime/resolve/file_system.h"

namespace evpack {
namespace {

constexpr int kUsageError = 2;

// One value each time it is given, so that it does not swallow the entry.
template <class Target>
CLI::Option* add_repeatable(CLI::App& command, const char* name, Target& target, const char* value, const char* help) {
  return command.add_option(name, target, help)->type_name(value)->allow_extra_args(false);
}

CLI::Option* add_variables(CLI::App& command, const char* name, std::vector<std::string>& target, const char* help) {
  return add_repeatable(command, name, target, "NAME=VALUE", help)->check([](const std::string& text) {
    return text.contains('=') && !text.starts_with('=') ? "" : "write it as NAME=VALUE";
  });
}

// The last of a name counts.
std::map<std::string, std::string> variables_in(std::span<const std::string> assignments) {
  std::map<std::string, std::string> variables;
  for (const std::string& text : assignments)
    variables[text.substr(0, text.find('='))] = text.substr(text.find('=') + 1);
  return variables;
}

std::string read_profile(const std::string& path) try {
  std::string text = DiskFileSystem().read(path).value_or("");
  parse_recorded_profile(text);
  return text;
} catch (const std::runtime_error& error) {
  throw CLI::ValidationError("--profile " + path, error.what());
}

struct BuildArguments {
  BuildOptions options;
  ReportOptions report;
  std::string format;
  std::vector<std::string> targets;
  std::string warmup;
  std::vector<std::string> default_environment;
  std::vector<std::string> expected_environment;
  bool no_evaluate = false;

  void define(CLI::App& command) {
    command.add_option("entry", options.entry, "A script, or a package's folder")->type_name("ENTRY")->required();
    command.add_option("-o,--output", options.output, "The file to write; by default it is named after the entry")
        ->type_name("FILE");
    command.add_option("--format", format, "Write an executable, or a container image of one")
        ->type_name("")
        ->check(CLI::IsMember({"executable", "oci"}));
    const auto name_of = [](const Target& target) { return std::string(target.name); };
    add_repeatable(command, "--target", targets, "", "Build for this platform; an image can hold both")
        ->check(CLI::IsMember(std::ranges::to<std::vector<std::string>>(kTargets | std::views::transform(name_of))));
    command.callback([this] {
      if (format != "oci" && std::set(std::from_range, targets).size() > 1)
        throw CLI::ValidationError("--target", "an executable is for one target. Build each, or add --format oci");
    });
    add_repeatable(command, "--asset", options.assets, "GLOB", "Also pack these files, folders or packages");
    add_repeatable(command, "--exclude", options.excludes, "GLOB", "Leave these files or folders out");
    add_repeatable(command, "--node-option", options.node_options, "OPTION", "Run the app with this option of node's");
    add_variables(command, "--env", default_environment, "Give the app this variable, unless the launch has it");
    auto* hide = command.add_flag("--hide-source", options.hides_source, "Ship the app's own modules as bytecode only");
    add_repeatable(command, "--keep-source", options.kept_sources, "GLOB", "Ship these as text all the same")
        ->needs(hide);
    command.add_flag("--addons", options.loads_addons, "Let the app load addons from the disk; it then needs glibc");
    command.add_flag("--classic", options.classic, "Turn on the classic API of 2009");

    const char* startup = "Start-up";
    auto* never = command.add_flag("--no-evaluate", no_evaluate, "Run no code of the app in the build")->group(startup);
    command.add_option("--warmup", warmup, "Rehearse the start with this typical command line")
        ->type_name("ARGS")
        ->group(startup)
        ->excludes(never);
    command
        .add_option_function<std::string>(
            "--profile", [this](const std::string& path) { options.snapshot.recorded_profile = read_profile(path); },
            "Compile ahead what launches with EVPACK_RECORD_PROFILE ran")
        ->type_name("FILE")
        ->check(CLI::Validator(CLI::ExistingFile).description(""))
        ->group(startup)
        ->excludes(never);
    add_variables(command, "--expect-env", expected_environment, "Make a launch with this variable fast")
        ->group(startup);
    command
        .add_flag("--snapshot-entry", options.snapshot.snapshot_entry,
                  "Run the entry in the build (v8.startupSnapshot)")
        ->group(startup)
        ->excludes(never);
    command
        .add_flag("--check-bytecode", options.snapshot.check_bytecode,
                  "Fail if a function that the snapshot compiles again comes out differently")
        ->group(startup)
        ->excludes(never);
    command.add_flag("--explain", report.explain, "Say what was evaluated ahead, and what stopped it")->group(startup);

    command.add_flag("--small", options.is_small, "Write the smallest file; it builds and starts more slowly")
        ->group(startup)
        ->excludes("--warmup", "--profile", "--expect-env", "--check-bytecode", "--explain");

    const char* reports = "Reports";
    command.add_flag("--strict", report.strict, "Treat warnings as errors")->group(reports);
    add_repeatable(command, "--acknowledge", options.acknowledged, "NAME", "Do not warn about this file, module or API")
        ->group(reports);
    command.add_flag("-q,--quiet", report.quiet, "Print only errors")->group(reports);
    command.add_flag("--json", report.json, "Print the result and the diagnostics as JSON")->group(reports);
  }

  int run() {
    options.format = format == "oci" ? OutputFormat::kOci : OutputFormat::kExecutable;
    if (!targets.empty()) options.targets.clear();
    for (const Target& target : kTargets) {
      if (std::ranges::contains(targets, target.name)) options.targets.push_back(&target);
    }
    options.snapshot.evaluate = !no_evaluate;
    options.snapshot.warmup_arguments = CLI::detail::split_up(warmup);
    options.default_environment = variables_in(default_environment);
    options.snapshot.expected_environment = variables_in(expected_environment);
    options.snapshot.expected_environment.insert_range(options.default_environment);
    return run_build(options, report);
  }
};

void define_inspect(CLI::App& command, InspectOptions& options) {
  command.add_option("app", options.path, "An executable that evpack built")->type_name("APP")->required();
  auto* files = command.add_flag("--files", options.files, "List the embedded files");
  auto* json = command.add_flag("--json", options.json, "Print JSON");
  auto* sbom = command.add_flag("--sbom", options.sbom, "Print a CycloneDX bill of materials")->excludes(files);
  command.add_flag("--licenses", options.licenses, "Print the notices that a distributor must pass on")
      ->excludes(files, json, sbom);
  command.add_option("--why", options.why, "Say why this file, folder or package is packed")
      ->type_name("PATH")
      ->excludes("--files", "--json", "--sbom", "--licenses");
}

std::vector<CommandWords> words_of(const CLI::App& app) {
  std::vector<CommandWords> commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    commands.push_back({.name = command->get_name()});
    for (const CLI::Option* option : command->get_options()) commands.back().options.append_range(option->get_lnames());
  }
  return commands;
}

}  // namespace

int run_command_line(int argc, char** argv) {
  CLI::App app("Packs a Node.js app into one executable that starts at once.", "evpack");
  app.set_version_flag("-v,--version", "evpack " EVPACK_VERSION);
  app.require_subcommand(0, 1);
  app.footer("Example: evpack build app.js -o app && ./app");

  BuildArguments build;
  InspectOptions inspect;
  std::string shell;
  CLI::App& build_command = *app.add_subcommand("build", "Pack an app");
  build.define(build_command);
  app.add_subcommand("run", "Run a script without packing it, as node does");
  app.add_subcommand("repl", "Start an interactive session");
  CLI::App& inspect_command = *app.add_subcommand("inspect", "Describe an executable without running it");
  define_inspect(inspect_command, inspect);
  CLI::App& completion_command = *app.add_subcommand("completion", "Print a completion script for a shell");
  completion_command.add_option("shell", shell)
      ->type_name("")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish"}));

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageError;
  }
  if (build_command.parsed()) return build.run();
  if (inspect_command.parsed()) return run_inspect(inspect);
  if (completion_command.parsed()) {
    Terminal(stdout).write(completion_script(shell, words_of(app)));
    return 0;
  }
  Terminal(stderr).write(app.help());
  return kUsageError;
}

}  // namespace evpack
