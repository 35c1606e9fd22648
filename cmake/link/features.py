"""What of the static runtime is deferred. deferred.py finds all that only these functions lead to."""


def mangled(scope: str, names: str) -> str:
    """A pattern for the functions of these names, and for the methods of such classes."""
    parts = ("".join(f"{len(part)}{part}" for part in f"{scope}::{name}".split("::")) for name in names.split())
    return f"_ZNK?({'|'.join(parts)})"


# By feature: how the names of the functions that lead into it start. Any will do that no signal's handler calls.
# Maglev, TLS and the usual public keys are not here, because starts of a few milliseconds use them.
FEATURES = {
    "TurboFan's jobs": [mangled("v8::internal::compiler", "NewCompilationJob")],
    "TurboFan": [mangled("v8::internal::compiler", "PipelineCompilationJob::ExecuteJobImpl")],
    "Turbolev": [mangled("v8::internal::compiler", "turboshaft::TurbolevGraphBuildingPhase::Run")],
    "WebAssembly": [
        mangled("v8::internal::wasm", "DecodeWasmModule ValidateFunctionBody CompileToNativeModule DeserializeNativeModule"),
        mangled("v8::internal::wasm", "ExecuteLiftoffCompilation GenerateLiftoffDebugSideTable"),
        mangled("v8::internal::wasm", "InstantiateToInstanceObject InitializeElementSegment"),
        mangled("v8::internal::wasm::WasmEngine", "StartStreamingCompilation AsyncCompile"),
    ],
    "WebAssembly's optimiser": [mangled("v8::internal::compiler", "Pipeline::GenerateWasmCode")],
    "WebAssembly's wrappers": [
        mangled("v8::internal::compiler", "NewJSToWasmCompilationJob CompileCWasmEntry"),
        mangled("v8::internal::compiler::Pipeline", "GenerateCodeForWasmNativeStub GenerateCodeForWasmNativeStubFromTurboshaft"),
    ],
    "asm.js": [mangled("v8::internal", "AsmJs::NewCompilationJob")],
    "the inspector and the profilers": [
        mangled("v8_inspector", "V8Inspector::create"),
        mangled("v8", "CpuProfiler HeapProfiler"),
        mangled("v8::internal", "V8HeapExplorer TracingCpuProfilerImpl::OnTraceEnabled Runtime_DebugCollectCoverage wasm::Disassemble"),
    ],
    "what no API asks for without a flag": [
        mangled("v8::internal", "Snapshot::Create Runtime_ProfileCreateSnapshotDataBlob Isolate::CreateAndSetEmbeddedBlob"),
        mangled("v8::internal", "BuiltinsSorter Heap::MinorMarkSweep MarkCompactCollector::RecordObjectStats"),
        mangled("v8::internal", "CodeSerializer::StartDeserializeOffThread regexp::BytecodePeepholeOptimization"),
        mangled("icu_78", "NFRule::doParse TimeZoneFormat::parse CollationBuilder"),
        "SSL_trace$",
    ],
    "old processors": [mangled("simdutf", "westmere::implementation fallback::implementation")],
    "international domain names": [mangled("ada::idna", "to_ascii to_unicode")],
    "SQLite": ["sqlite3"],
    "HTTP/2": ["nghttp2_(session|submit|option|pack)"],
    "DNS queries": ["ares_"],
    "FFI and WASI": ["ffi_", "uvwasi_"],
    "brotli's encoder": ["BrotliEncoder"],
    "zstd's encoder": ["ZSTD_(CCtx_(loadDictionary|reset|setParameter|setPledgedSrcSize)|compressStream2|(create|free)CCtx)$"],
    "rare public keys": ["(DH|DSA|OCSP|PKCS7|PKCS12|BN_GF2m)_", "ossl_(dh|dsa|ed448|ffc|ml_dsa|slh_dsa|sm2|x448|ec_GF2m)_"],
    "rare ciphers": ["ossl_(aria|sm4|sm3|blake2)_", "(Camellia|DES)_", "sha(1|256)_multi_block", "aesni_(multi_cbc|cbc_sha)"],
    "AES-GCM with AVX-512": [r"ossl_(aes_)?gcm_\w+_avx512", "ossl_vaes_vpclmulqdq_capable"],
}
ONLY_ON_X64 = {"AES-GCM with AVX-512", "old processors"}
