#include "runtime/binding/binding.h"
#include "runtime/http2/session.h"
#include "runtime/net/js_chunks.h"

namespace evpack::http2 {
namespace {

using Text = v8::Local<v8::String>;

// `options` has the names of http2.createServer()'s, with every default filled in.
std::unique_ptr<Session> create(bool is_server, Stream& transport, v8::Local<v8::Object> options, Callback on_event) {
  const auto number = [&](std::string_view name) { return property<uint32_t>(options, name); };
  nghttp2_option* raw = nullptr;
  nghttp2_option_new(&raw);
  const std::unique_ptr<nghttp2_option, decltype(&nghttp2_option_del)> owned(raw, nghttp2_option_del);
  nghttp2_option_set_no_closed_streams(raw, 1);
  nghttp2_option_set_no_auto_window_update(raw, 1);
  nghttp2_option_set_max_deflate_dynamic_table_size(raw, number("maxDeflateDynamicTableSize"));
  nghttp2_option_set_max_reserved_remote_streams(raw, number("maxReservedRemoteStreams"));
  nghttp2_option_set_max_send_header_block_length(raw, number("maxSendHeaderBlockLength"));
  nghttp2_option_set_max_settings(raw, number("maxSettings"));
  nghttp2_option_set_peer_max_concurrent_streams(raw, number("peerMaxConcurrentStreams"));
  nghttp2_option_set_stream_reset_rate_limit(raw, number("streamResetBurst"), number("streamResetRate"));
  nghttp2_option_set_no_rfc9113_leading_and_trailing_ws_validation(
      raw, static_cast<int>(!property<bool>(options, "strictFieldWhitespaceValidation")));
  if (!is_server) {
    nghttp2_option_set_builtin_recv_extension_type(raw, NGHTTP2_ALTSVC);
    nghttp2_option_set_builtin_recv_extension_type(raw, NGHTTP2_ORIGIN);
  }
  constexpr uint64_t kMegabyte = 1'000'000;
  const Limits limits = {.memory = number("maxSessionMemory") * kMegabyte,
                         .header_pairs = std::max(number("maxHeaderListPairs"), is_server ? 4U : 1U),
                         .invalid_frames = number("maxSessionInvalidFrames"),
                         .rejected_streams = number("maxSessionRejectedStreams"),
                         .padding_strategy = number("paddingStrategy")};
  return std::make_unique<Session>(is_server, transport, limits, raw, std::move(on_event));
}

int request(Session& session, Text text, Bytes sizes, bool has_body) {
  return session.request(OutgoingFields(text, sizes), has_body);
}

int respond(Session& session, int32_t id, Text text, Bytes sizes, bool has_body) {
  return session.respond(id, OutgoingFields(text, sizes), has_body);
}

int push(Session& session, int32_t id, Text text, Bytes sizes) { return session.push(id, OutgoingFields(text, sizes)); }

int send_trailers(Session& session, int32_t id, Text text, Bytes sizes) {
  return session.send_trailers(id, OutgoingFields(text, sizes));
}

int send_information(Session& session, int32_t id, Text text, Bytes sizes) {
  const OutgoingFields fields(text, sizes);
  return nghttp2_submit_headers(session.get(), NGHTTP2_FLAG_NONE, id, nullptr, fields.data(), fields.size(), nullptr);
}

int write(Session& session, int32_t id, v8::Local<v8::Value> data, Encoding encoding) {
  return with_chunks(data, encoding, [&](std::span<const Chunk> chunks) { return session.write(id, chunks); });
}

void consume(Session& session, int32_t id, uint32_t size) { nghttp2_session_consume_stream(session.get(), id, size); }

// `numbers` alternates ids and values.
int send_settings(Session& session, const std::vector<uint32_t>& numbers) {
  std::vector<nghttp2_settings_entry> entries;
  for (size_t i = 0; i + 1 < numbers.size(); i += 2) entries.emplace_back(numbers[i], numbers[i + 1]);
  return nghttp2_submit_settings(session.get(), NGHTTP2_FLAG_NONE, entries.data(), entries.size());
}

int ping(Session& session, Bytes payload) {
  if (payload.size() != sizeof nghttp2_ping::opaque_data) return NGHTTP2_ERR_INVALID_ARGUMENT;
  return nghttp2_submit_ping(session.get(), NGHTTP2_FLAG_NONE, payload.data());
}

int send_alt_svc(Session& session, int32_t id, Bytes origin, Bytes value) {
  return nghttp2_submit_altsvc(session.get(), NGHTTP2_FLAG_NONE, id, origin.data(), origin.size(), value.data(),
                               value.size());
}

int send_origins(Session& session, const std::vector<Bytes>& origins) {
  std::vector<nghttp2_origin_entry> entries;
  entries.reserve(origins.size());
  for (const Bytes origin : origins) entries.emplace_back(origin.data(), origin.size());
  return nghttp2_submit_origin(session.get(), NGHTTP2_FLAG_NONE, entries.data(), entries.size());
}

int set_next_stream_id(Session& session, int32_t id) { return nghttp2_session_set_next_stream_id(session.get(), id); }

int set_local_window_size(Session& session, int32_t size) {
  return nghttp2_session_set_local_window_size(session.get(), NGHTTP2_FLAG_NONE, 0, size);
}

Record session_state(Session& session) {
  nghttp2_session* raw = session.get();
  return Record()
      .set("effectiveLocalWindowSize", nghttp2_session_get_effective_local_window_size(raw))
      .set("effectiveRecvDataLength", nghttp2_session_get_effective_recv_data_length(raw))
      .set("nextStreamID", nghttp2_session_get_next_stream_id(raw))
      .set("localWindowSize", nghttp2_session_get_local_window_size(raw))
      .set("lastProcStreamID", nghttp2_session_get_last_proc_stream_id(raw))
      .set("remoteWindowSize", nghttp2_session_get_remote_window_size(raw))
      .set("outboundQueueSize", nghttp2_session_get_outbound_queue_size(raw))
      .set("deflateDynamicTableSize", nghttp2_session_get_hd_deflate_dynamic_table_size(raw))
      .set("inflateDynamicTableSize", nghttp2_session_get_hd_inflate_dynamic_table_size(raw));
}

Record stream_state(Session& session, int32_t id) {
  nghttp2_session* raw = session.get();
  nghttp2_stream* stream = nghttp2_session_find_stream(raw, id);
  return Record()
      .set("state", stream != nullptr ? nghttp2_stream_get_state(stream) : NGHTTP2_STREAM_STATE_IDLE)
      .set("weight", NGHTTP2_DEFAULT_WEIGHT)
      .set("sumDependencyWeight", 0)
      .set("localClose", std::max(0, nghttp2_session_get_stream_local_close(raw, id)))
      .set("remoteClose", std::max(0, nghttp2_session_get_stream_remote_close(raw, id)))
      .set("localWindowSize", std::max(0, nghttp2_session_get_stream_local_window_size(raw, id)));
}

}  // namespace

EVPACK_BINDINGS(http2, effect<create>("create"), effect<&Session::receive>("receive"), effect<&Session::flush>("flush"),
                effect<&Session::close>("close"), effect<request>("request"), effect<respond>("respond"),
                effect<push>("push"), effect<send_trailers>("sendTrailers"),
                effect<send_information>("sendInformation"), effect<write>("write"), effect<&Session::end>("end"),
                effect<&Session::reset>("reset"), effect<consume>("consume"), effect<send_settings>("sendSettings"),
                launch_state<&Session::frame_counts>("frameCounts"), effect<ping>("ping"),
                effect<&Session::goaway>("goaway"), effect<send_alt_svc>("sendAltSvc"),
                effect<send_origins>("sendOrigins"), effect<set_next_stream_id>("setNextStreamId"),
                effect<set_local_window_size>("setLocalWindowSize"), launch_state<session_state>("sessionState"),
                launch_state<stream_state>("streamState"), pure<nghttp2_strerror>("errorMessage"));

}  // namespace evpack::http2
