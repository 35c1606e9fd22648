#include "packer/snapshot/snapshots.h"

#include <stdexcept>

#include "packer/snapshot/fields.h"
#include "packer/snapshot/variants.h"
#include "runtime/core/guards.h"
#include "runtime/engine/evaluation/recompilation.h"
#include "runtime/payload/payload.h"
#include "runtime/thread/js_thread.h"

namespace evpack {
namespace {

constexpr std::string_view kSnapshotRequest = "request";
constexpr std::string_view kBytecodeRequest = "request-bytecode";

std::string encode(const SnapshotOptions& options) {
  return join_fields({options.evaluate ? "yes" : "", options.snapshot_entry ? "yes" : "",
                      options.check_bytecode ? "yes" : "", join_fields(options.warmup_arguments),
                      join_pairs(options.expected_environment), options.recorded_profile,
                      join_fields(options.startup_modules), join_fields(options.builtin_modules)});
}

SnapshotOptions decode_options(std::string_view encoded) {
  const std::vector<std::string> fields = split_fields(encoded);
  return {!fields[0].empty(),
          !fields[1].empty(),
          !fields[2].empty(),
          split_fields(fields[3]),
          split_pairs<std::map<std::string, std::string>>(fields[4]),
          fields[5],
          split_fields(fields[6]),
          split_fields(fields[7])};
}

std::string encode(Snapshots snapshots) {
  std::vector<std::string> fields{join_fields(snapshots.guards), join_fields(snapshots.notes), snapshots.explanation};
  for (ArchiveItem& section : snapshots.sections) {
    fields.push_back(section.name);
    fields.push_back(std::move(section.contents));
    fields.emplace_back(section.is_precompressed ? "yes" : "");
  }
  return join_fields(fields);
}

Snapshots decode_snapshots(std::string_view encoded) {
  std::vector<std::string> fields = split_fields(encoded);
  Snapshots snapshots{{}, split_fields(fields[0]), split_fields(fields[1]), fields[2]};
  for (size_t i = 3; i < fields.size(); i += 3) {
    snapshots.sections.push_back(
        {.name = fields[i], .contents = std::move(fields[i + 1]), .is_precompressed = !fields[i + 2].empty()});
  }
  return snapshots;
}

// Each module is a digit for its format, and its text.
std::string compile_requested(std::string_view request) {
  initialize_engine(std::vector<std::string>(std::from_range, kSourcelessFlags));
  std::vector<std::string> replies;
  for (const std::string_view module : split_fields(request)) {
    const SourcelessCode code = compile_without_source(module.substr(1), static_cast<ModuleFormat>(module[0] - '0'));
    replies.push_back(join_fields({code.blank_text, code.module, code.commonjs, code.stepped}));
  }
  return join_fields(replies);
}

std::string answer_request() {
  if (const Archive::Entry* request = payload().find(kBytecodeRequest))
    return compile_requested(payload().read(*request));
  return encode(make_variants(decode_options(payload().read(payload().at(kSnapshotRequest)))));
}

}  // namespace

Snapshots no_app_snapshots() { return {.sections = {{std::string(section::kGuards), encode_guards({})}}}; }

Snapshots take_snapshots(std::vector<ArchiveItem>& sections, const SnapshotOptions& options, const ToolCommand& tool) {
  const auto [output, message] = ask_tool(tool, sections, {std::string(kSnapshotRequest), encode(options)});
  if (options.check_bytecode && message.contains(kBytecodeDiffers))
    throw std::runtime_error(std::string(message.substr(0, message.size() - 1)));
  Snapshots snapshots = decode_snapshots(output);
  // V8 reports here why a snapshot was given up.
  snapshots.explanation += message;
  return snapshots;
}

std::vector<SourcelessCode> take_bytecode(std::vector<ArchiveItem>& sections, std::span<const ModuleText> modules,
                                          const ToolCommand& tool) {
  std::vector<std::string> request;
  for (const auto& [text, format] : modules) request.push_back(std::to_string(std::to_underlying(format)).append(text));
  std::vector<SourcelessCode> codes;
  for (const std::string& reply :
       split_fields(ask_tool(tool, sections, {std::string(kBytecodeRequest), join_fields(request)}).output)) {
    const std::vector<std::string> fields = split_fields(reply);
    codes.push_back({fields[0], fields[1], fields[2], fields[3]});
  }
  return codes;
}

void run_snapshot_process(bool is_confined) { serve_request(is_confined, answer_request); }

}  // namespace evpack
