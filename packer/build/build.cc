#include "packer/build/build.h"

#include <absl/strings/str_join.h>

#include <future>
#include <list>

#include "compiler/graph/entry.h"
#include "compiler/project/glob.h"
#include "compiler/project/package_info.h"
#include "packer/build/hide_source.h"
#include "packer/build/locale_reach.h"
#include "packer/build/node_options.h"
#include "packer/build/output_file.h"
#include "packer/build/sections.h"
#include "packer/build/small.h"
#include "packer/image/oci.h"
#include "packer/payload/elf.h"
#include "packer/payload/runtime_packing.h"
#include "packer/report/messages.h"
#include "packer/snapshot/worker_snapshots.h"
#include "runtime/payload/commands.h"
#include "runtime/payload/mapped_file.h"
#include "runtime/payload/packed_runtime.h"
#include "runtime/payload/payload.h"
#include "runtime/resolve/paths.h"
#include "runtime/thread/js_thread.h"

namespace evpack {
namespace {

std::string working_folder() { return std::filesystem::current_path(); }

bool is_earlier_output(const std::string& path) {
  const MappedFile file(path);
  try {
    return is_our_image(file.bytes()) || Archive(find_payload(file.bytes())).find(section::kEntry) != nullptr;
  } catch (const DamagedArchive&) {
    return false;
  }
}

std::string choose_output(const BuildOptions& options, const Entry& entry) {
  if (!options.output.empty()) return resolve_path(working_folder(), options.output);
  const char* extension = options.format == OutputFormat::kOci ? ".tar" : "";
  std::string path = resolve_path(working_folder(), entry.program_name + extension);
  if (DiskFileSystem().kind(path) == FileKind::kFile && !is_earlier_output(path)) {
    throw Failure(messages::default_output_is_taken(path));
  }
  return path;
}

// A failure here is reported together with those of the analysis.
std::unique_ptr<OutputFile> open_output(const std::string& path, OutputFormat format, Diagnostics& diagnostics) {
  try {
    return std::make_unique<OutputFile>(path, format == OutputFormat::kExecutable ? 0777 : 0666);
  } catch (const Failure& failure) {
    diagnostics.add(failure.diagnostic);
    return nullptr;
  }
}

App analyze(const BuildOptions& options, const Entry& entry, const std::string& output, Diagnostics& diagnostics) {
  const std::string here = working_folder();
  AppOptions app_options = {
      .entry = entry.script,
      .other_commands = entry.other_commands,
      .finds_own_scripts = options.hides_source,
      .working_folder = here,
      .on_progress = [&](size_t files) { options.on_progress(absl::StrCat("Reading the app: ", files, " files")); }};
  for (const std::string& glob : options.assets) app_options.assets.push_back(absolute_glob(here, glob));
  for (const std::string& glob : options.excludes) app_options.excludes.push_back(absolute_exclusion(here, glob));
  for (const std::string& subject : options.acknowledged) app_options.acknowledge(here, subject);
  add_package_settings(app_options);
  apply_node_options(options.node_options, app_options);
  const std::string real_output = DiskFileSystem().real_path(output);
  if (is_earlier_output(output)) {
    app_options.earlier_output = real_output;
    app_options.excludes.push_back(absolute_glob(real_output, "."));
  }

  App app = collect_app(app_options, diagnostics);
  if (std::ranges::contains(app.files, real_output, &AppFile::source_path))
    diagnostics.add(messages::output_is_input(output));
  return app;
}

BuildResult count(const App& app) {
  const auto is_asset = [](const AppFile& file) {
    return file.kind == FileKind::kFile && !file.is_module && base_name(file.name) != "package.json";
  };
  std::vector<std::string> own_files;
  for (const AppFile& file : app.files | std::views::filter(is_asset)) {
    if (!is_installed(file.source_path)) own_files.push_back(file.source_path);
  }
  return {.modules = static_cast<size_t>(std::ranges::count_if(app.files, &AppFile::is_module)),
          .assets = static_cast<size_t>(std::ranges::count_if(app.files, is_asset)),
          .packages = app.packages.size(),
          .own_files = std::move(own_files),
          .left_out = app.left_out,
          .addons = app.addons,
          .needs_glibc = app.needs_glibc,
          .system_libraries = app.system_libraries,
          .private_keys = app.private_key_sources};
}

Snapshots snapshot_app(const App& app, const TargetTool& tool, std::vector<ArchiveItem>& sections,
                       const BuildOptions& build) {
  SnapshotOptions options = build.snapshot;
  if (build.is_small && !options.snapshot_entry) return no_app_snapshots();
  for (const std::string& name : app.startup_modules) options.startup_modules.push_back(virtual_path(name));
  options.builtin_modules = app.startup_builtins;
  options.uses_workers = app.uses_workers;
  for (const auto& [script, task] : app.worker_scripts)
    options.worker_starts.push_back(guessed_worker_start(virtual_path(script), task.empty() ? "" : virtual_path(task)));
  try {
    return take_snapshots(sections, options, tool.command());
  } catch (const std::runtime_error& error) {
    throw Failure(messages::snapshot_failed(error.what()));
  }
}

// Each is snapshotted as though it were the only one.
std::vector<ArchiveItem> other_commands_sections(const App& app, const TargetTool& tool, const Entry& entry,
                                                 std::vector<ArchiveItem>& sections, const BuildOptions& options) {
  const auto main_entry = [&]() -> ArchiveItem& {
    return *std::ranges::find(sections, section::kEntry, &ArchiveItem::name);
  };
  std::vector<ArchiveItem> added;
  std::string names = entry.program_name;
  std::map<std::string, std::vector<ArchiveItem>> by_script;
  for (const auto& [command, script] : app.other_commands) {
    main_entry().contents = virtual_path(script);
    if (!by_script.contains(script)) by_script[script] = snapshot_app(app, tool, sections, options).sections;
    std::vector<ArchiveItem> own = by_script[script];
    own.push_back(main_entry());
    for (ArchiveItem& item : own) item.name = section_of_command(item.name, command);
    added.append_range(own | std::views::as_rvalue);
    names += '\0' + command;
  }
  main_entry().contents = virtual_path(app.entry);
  if (!entry.runs_under_any_name) added.push_back({std::string(section::kCommandNames), names});
  return added;
}

// Returns the payload.
std::string pack(App& app, const Entry& entry, const TargetTool& tool, const BuildOptions& options,
                 BuildResult& result) {
  result = count(app);  // The set of files is final.

  std::vector<std::string> node_options = with_embedded_preloads(options.node_options, app);
  if (options.classic || app.classic_use) node_options.emplace_back("--classic");

  const auto locale_data = locale_data_for(app);  // This reads the sources.
  HiddenSource hidden;
  if (options.hides_source) {
    options.on_progress("Compiling to bytecode");
    std::vector<std::string> kept = options.kept_sources;
    for (std::string& glob : kept) glob = absolute_glob(working_folder(), glob);
    hidden = hide_source(app, kept, tool);
    result.left_as_text = std::move(hidden.left_as_text);
    result.hidden_on_a_guess = std::move(hidden.hidden_on_a_guess);
  }

  options.on_progress("Compressing");
  std::vector<ArchiveItem> sections = app_sections(app, tool, node_options, options.default_environment);
  sections.append_range(hidden.sections | std::views::as_rvalue);

  options.on_progress("Taking the snapshot");
  auto stdlib = std::async(std::launch::async, stdlib_sections, std::cref(tool), locale_data, app.stdlib_areas);
  Snapshots snapshots = snapshot_app(app, tool, sections, options);
  snapshots.sections.append_range(other_commands_sections(app, tool, entry, sections, options));
  std::erase_if(sections, [](const ArchiveItem& item) { return item.name == section::kSteppedHiddenModules; });
  sections.append_range(snapshots.sections | std::views::as_rvalue);
  sections.append_range(stdlib.get() | std::views::as_rvalue);
  if (!app.needs_glibc) sections.push_back(tool.copy_of(kDeferredCodeSection));
  sections.append_range(description_sections(app, tool, entry.program_name, snapshots.guards));

  result.guards = std::move(snapshots.guards);
  result.notes = std::move(snapshots.notes);
  if (!app.other_commands.empty()) {
    result.notes.push_back(
        absl::StrCat("a link with the name of another command runs that: ",
                     absl::StrJoin(app.other_commands | std::views::keys | std::ranges::to<std::vector>(), ", ")));
  }
  if (app.classic_use && !options.classic) result.notes.push_back(*app.classic_use);
  result.explanation = std::move(snapshots.explanation);
  if (options.is_small) {
    options.on_progress("Compressing harder");
    shrink_sections(sections);
    return write_archive(sections, kSmallestCompression);
  }
  options.on_progress("Writing");
  return write_archive(sections);
}

// The result describes the first target.
std::optional<BuildResult> run_passes(const BuildOptions& options, Diagnostics& diagnostics) {
  const Entry entry = find_entry(resolve_path(working_folder(), options.entry));
  const std::string output_path = choose_output(options, entry);
  std::list<TargetTool> tools;  // The output may be reading from one until it is closed.
  const std::unique_ptr<OutputFile> output = open_output(output_path, options.format, diagnostics);
  for (const Target* target : options.targets) tools.emplace_back(*target);
  initialize_engine();

  std::vector<BuildResult> results;
  std::vector<PlatformImage> images;
  for (const TargetTool& tool : tools) {
    current_target = &tool.target();
    App app = analyze(options, entry, output_path, diagnostics);
    if (diagnostics.has_errors()) return std::nullopt;
    app.needs_glibc |= options.loads_addons;
    const std::string_view runtime = tool.runtime(app.needs_glibc);
    std::future<std::string> packing;
    if (options.is_small) {
      packing = std::async(std::launch::async, pack_runtime, runtime);
    } else if (options.format == OutputFormat::kExecutable) {
      output->write_ahead(before_payload(runtime));
    }
    const std::string app_payload = pack(app, entry, tool, options, results.emplace_back());
    const std::string packed_runtime = options.is_small ? packing.get() : "";
    const ExecutableImage executable = attach_payload(options.is_small ? packed_runtime : runtime, app_payload);
    if (options.format == OutputFormat::kOci) {
      images.push_back(make_image(tool.target(), executable.pieces, runtime, app.system_libraries));
    } else {
      results[0].size = output->commit(executable.pieces);
    }
  }
  if (!images.empty()) results[0].size = output->commit({{make_oci_archive(entry.program_name, images)}});
  results[0].output = output_path;
  return std::move(results[0]);
}

}  // namespace

std::optional<BuildResult> build(const BuildOptions& options, Diagnostics& diagnostics) {
  try {
    return run_passes(options, diagnostics);
  } catch (const Failure& failure) {
    diagnostics.add(failure.diagnostic);
  } catch (const std::bad_alloc&) {
    diagnostics.add(messages::out_of_memory());
  } catch (const std::exception& error) {
    diagnostics.add(messages::unexpected(error.what()));
  }
  return std::nullopt;
}

}  // namespace evpack
