#!/usr/bin/env python3
"""Writes the build.ninja for a static V8 with ICU and the inspector, on Linux.

usage: recipe.py CHROMIUM_SOURCE BUILD_DIR SYSTEM_HEADERS_KEY x64|arm64 CROSS_FLAGS EMULATOR
"""
import hashlib
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT, OUT = (Path(arg).resolve() for arg in sys.argv[1:3])
V8, THIRD_PARTY, GEN = ROOT / "v8", ROOT / "third_party", OUT / "gen"
BATCH = 50  # sources per unity file
ARCH = sys.argv[4]
# In a cross build the generators are the target's too. An emulator runs them in less time than a second V8 would take to build.
CROSS_FLAGS, EMULATOR = sys.argv[5:7]
# Fused multiplication would round Math's results differently from x86-64.
TARGET_FLAGS = f"{CROSS_FLAGS} {'-ffp-contract=off' if ARCH == 'arm64' else ''}"
COMPILER = " ".join(f"clang++-22 {TARGET_FLAGS} -ffile-prefix-map={ROOT}/= -ffile-prefix-map={OUT}/=".split())

# Every file that includes a V8 header needs the same defines, the embedder's too.
DEFINES = f"""
NDEBUG V8_TARGET_ARCH_{ARCH.upper()} V8_HAVE_TARGET_OS V8_TARGET_OS_LINUX
V8_COMPRESS_POINTERS V8_COMPRESS_POINTERS_IN_SHARED_CAGE V8_31BIT_SMIS_ON_64BIT_ARCH
V8_CONTIGUOUS_COMPRESSED_RO_SPACE V8_CONTIGUOUS_COMPRESSED_RO_SPACE_SIZE_MB=16
V8_EXTERNAL_CODE_SPACE V8_SHORT_BUILTIN_CALLS V8_STATIC_ROOTS V8_INTL_SUPPORT
V8_ENABLE_SPARKPLUG V8_ENABLE_SPARKPLUG_PLUS V8_ENABLE_MAGLEV V8_ENABLE_TURBOFAN V8_ENABLE_WEBASSEMBLY
V8_ENABLE_JAVASCRIPT_PROMISE_HOOKS V8_ENABLE_CONTINUATION_PRESERVED_EMBEDDER_DATA
V8_ENABLE_BLACK_ALLOCATED_PAGES V8_ENABLE_UNDEFINED_DOUBLE
V8_ENABLE_LAZY_SOURCE_POSITIONS V8_ADVANCED_BIGINT_ALGORITHMS V8_ATOMIC_OBJECT_FIELD_WRITES
V8_ENABLE_REGEXP_INTERPRETER_THREADED_DISPATCH V8_LOGGING_LEVEL=0
V8_USE_DEFAULT_HASHER_SECRET=false V8_ENABLE_SEEDED_ARRAY_INDEX_HASH
V8_ARRAY_BUFFER_INTERNAL_FIELD_COUNT=0 V8_ARRAY_BUFFER_VIEW_INTERNAL_FIELD_COUNT=0 V8_PROMISE_INTERNAL_FIELD_COUNT=0
U_USING_ICU_NAMESPACE=0 U_ENABLE_DYLOAD=0 USE_CHROMIUM_ICU=1 U_STATIC_IMPLEMENTATION U_CHARSET_IS_UTF8=1
ICU_UTIL_DATA_IMPL=ICU_UTIL_DATA_STATIC UNISTR_FROM_CHAR_EXPLICIT=
""".split()
INCLUDES = [V8, V8 / "include", GEN, GEN / "include", GEN / "shims", ROOT] + [
    THIRD_PARTY / part
    for part in "abseil-cpp icu/source/common icu/source/i18n highway/src fp16/src/include dragonbox/src/include".split()
]
# The select() branches of V8's BUILD.bazel that hold for this build.
CONDITIONS = f"""
is_linux is_posix is_clang v8_target_{ARCH} is_inline_asm_{ARCH} enable_maglev enable_maglev_{ARCH}
is_v8_enable_turbofan is_v8_enable_webassembly webassembly_on_posix is_v8_enable_pointer_compression
""".split()
LEFT_OUT = re.compile(r"snapshot-compression|wasm/fuzzing|js-temporal-(?!helpers)|builtins-temporal")
# These clash with their neighbours in a unity file, beside those that BUILD.gn lists.
ALONE = f"""
src/compiler/backend/instruction-selector.cc src/compiler/backend/{ARCH}/instruction-selector-{ARCH}.cc
src/inspector/v8-string-conversions.cc
src/regexp/experimental/experimental-compiler.cc src/wasm/turboshaft-graph-interface.cc src/wasm/wasm-serialization.cc
""".split()
for listed in re.findall(r"exclude_from_\w*cluster = \[(.*?)\n\s*\]", (V8 / "BUILD.gn").read_text(), re.S):
    ALONE += re.findall(r'^\s*"(src/[^"]+)"', listed, re.M)
# Parsing these again for each unit would take half of the build, so they are precompiled.
STANDARD_HEADERS = "algorithm atomic cmath functional memory mutex optional sstream string unordered_map vector".split()
ENGINE_HEADERS = "src/api/api-inl.h src/execution/isolate-inl.h src/heap/heap-inl.h src/objects/objects-inl.h".split()
ASSEMBLER_HEADERS = ENGINE_HEADERS + ["src/codegen/code-stub-assembler-inl.h"]


def read_filegroups():
    def select(branches, **_):
        held = [value for key, value in branches.items() if key.split(":")[-1] in CONDITIONS]
        return held[0] if held else branches.get("//conditions:default", [])

    groups = {}
    scope = {"select": select, "glob": lambda *_, **__: [], "filegroup": lambda name, srcs, **_: groups.update({name: srcs})}
    for rule in re.findall(r"^filegroup\(.*?^\)", (V8 / "BUILD.bazel").read_text(), re.S | re.M):
        exec(rule, scope)
    return groups


GROUPS = read_filegroups()
ninja = []


def files(*groups):
    for group in groups:
        for name in GROUPS.get(group, []):
            yield from files(name[1:]) if name.startswith(":") else [name]


def sources(*groups):
    return [V8 / name for name in dict.fromkeys(files(*groups)) if name.endswith(".cc") and not LEFT_OUT.search(name)]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text() != text:
        path.write_text(text)
    return path


def step(rule, outputs, inputs, after="", **variables):
    ninja.append(f"build {' '.join(map(str, outputs))}: {rule} {' '.join(map(str, inputs))} || {after}")
    ninja.extend(f"  {name} = {value}" for name, value in variables.items())
    return outputs


def precompile(label, headers, flags, after):
    source = write(OUT / "precompiled" / f"{label}.h", "".join(f"#include <{header}>\n" for header in headers))
    system_headers = write(OUT / "precompiled/system-headers.key", sys.argv[3])
    flags += " -fpch-instantiate-templates -x c++-header"
    return step("cxx", [f"precompiled/{label}.pch"], [source, "|", system_headers], after, flags=flags)[0]


def compile_all(label, paths, flags="-O2", after="", unity=True, headers=()):
    precompiled = []
    if headers:
        precompiled = ["|", precompile(label, headers, flags, after)]
        flags += f" -include-pch {precompiled[1]}"
    units, by_folder = [], defaultdict(list)
    for path in paths:
        if not unity or str(path).endswith(tuple(ALONE)):
            units.append(path)
        else:
            by_folder[path.parent].append(path)
    for folder, members in by_folder.items():
        for start in range(0, len(members), BATCH):
            text = "".join(f'#include "{member}"\n' for member in members[start : start + BATCH])
            units.append(write(OUT / "unity" / label / str(folder)[1:].replace("/", "_") / f"{start}.cc", text))
    return [step("cxx", [f"obj/{label}{unit}.o"], [unit] + precompiled, after, flags=flags)[0] for unit in units]


def generate(outputs, tool, objects, arguments):
    return step("run", outputs, step("link", [tool], objects), line=f"{EMULATOR} ./{tool} {arguments}".strip())


# Headers that the source package lacks. Math comes from fdlibm, as in Node, in place of LLVM's libc.
SHIMS = {
    "third_party/llvm-libc/src/shared/math.h": '#include "third_party/fdlibm/ieee754.h"\n'
    "namespace fdlibm { namespace shared = ::fdlibm; }\n#define LIBC_NAMESPACE fdlibm",
    "base/bit_cast.h": "#include <bit>\nnamespace base { using std::bit_cast; }",
    "base/compiler_specific.h": "#define ALWAYS_INLINE inline\n#define UNSAFE_TODO(...) __VA_ARGS__",
    "build/build_config.h": "#define BUILDFLAG(name) 0",
    "third_party/googletest/src/googletest/include/gtest/gtest_prod.h": "#define FRIEND_TEST(a, b) friend class a##_##b##_Test",
}
for name, text in SHIMS.items():
    write(GEN / "shims" / name, text + "\n")
write(OUT / "flags.rsp", "\n".join([f"-D{name}" for name in DEFINES] + [f"-I{path}" for path in INCLUDES]) + "\n")
ninja.append(f"""
rule cxx
  command = {COMPILER} -std=gnu++20 -stdlib=libc++ -w -fno-pie -fno-exceptions -fno-rtti -fno-strict-aliasing $
    -fno-math-errno -fvisibility=hidden -fno-asynchronous-unwind-tables $
    -ffunction-sections -fdata-sections @flags.rsp $flags -MD -MF $out.d -c $in -o $out
  depfile = $out.d
  deps = gcc
  description = CXX $out
rule link
  command = {COMPILER} -stdlib=libc++ -fuse-ld=lld-22 -static -Wl,--gc-sections $in -o $out
  description = LINK $out
rule archive
  command = rm -f $out && llvm-ar-22 qcs $out $in
  description = AR $out
rule run
  command = $line
  description = RUN $in
""")

NOT_LIBRARY = re.compile(r"test|benchmark|fuzz|mock|matchers|_win\b|/(flags|log|random|status)/|gentables|print_hash_of")
abseil = sorted(p for p in (THIRD_PARTY / "abseil-cpp/absl").rglob("*.cc") if not NOT_LIBRARY.search(str(p)[len(str(ROOT)) :]))
abseil = step("archive", ["libabsl.a"], compile_all("absl", abseil, unity=False, headers=STANDARD_HEADERS))
icu_data = write(
    GEN / "icu-data.S",
    f'.section .rodata.icu,"a"\n.globl icudt78_dat\n.balign 16\nicudt78_dat: .incbin "{THIRD_PARTY}/icu/common/icudtl.dat"\n',
)
icu = []
for part in ("common", "i18n"):
    flags = f"-Os -frtti -DU_{part.upper()}_IMPLEMENTATION -DHAVE_DLOPEN=0 -DUCONFIG_ONLY_HTML_CONVERSION=1 -DUCONFIG_USE_ML_PHRASE_BREAKING=1"
    icu += compile_all(f"icu-{part}", sorted((THIRD_PARTY / "icu/source" / part).glob("*.cpp")), flags, unity=False, headers=STANDARD_HEADERS)
# The locale data is a separate archive, because only the generators link it whole.
icu = step("archive", ["libicu.a"], icu) + step("archive", ["libicudata.a"], compile_all("icu", [icu_data], unity=False))
simd = [THIRD_PARTY / "simdutf/simdutf.cpp"] + [THIRD_PARTY / f"highway/src/hwy/{n}.cc" for n in ("abort", "per_target", "targets")]
base = sources("v8_libbase_files") + simd + [THIRD_PARTY / "fdlibm/ieee754.cc"]
base = compile_all("base", base, unity=False, headers=STANDARD_HEADERS)
base = step("archive", ["libbase.a"], base) + abseil

torque_files = list(files("icu/torque_files"))
stems = [GEN / "torque-generated" / name[: -len(".tq")] for name in torque_files]
for stem in stems:
    stem.parent.mkdir(parents=True, exist_ok=True)
definitions = [Path(f"{stem}-tq.cc") for stem in stems]
initializers = [Path(f"{stem}-tq-csa.cc") for stem in stems] + [GEN / "torque-generated/exported-macros-assembler.cc"]
torque = sources("torque_base_files") + [V8 / "src/torque/torque.cc"]
torque = compile_all("torque", torque, "-O1 -fexceptions", unity=False, headers=STANDARD_HEADERS)
generate(definitions + initializers, "torque", torque + base, f"-o {GEN}/torque-generated -v8-root {V8} {' '.join(torque_files)}")

listing = [V8 / f"src/{n}.cc" for n in ("builtins/generate-bytecodes-builtins-list", "interpreter/bytecode-operands", "interpreter/bytecodes")]
header = GEN / "builtins-generated/bytecodes-builtins-list.h"
generate([header], "list-bytecodes", compile_all("tools", listing, "-O0", unity=False) + base, header)
special_case = GEN / "src/regexp/special-case.cc"
generator = compile_all("tools", [V8 / "src/regexp/gen-regexp-special-case.cc"], "-O0", unity=False)
generate([special_case], "regexp-special-case", generator + base + icu, special_case)
step("phony", ["generated"], definitions + initializers + [header, special_case])

engine = sources("v8_base_without_compiler_files", "icu/v8_base_without_compiler_files", "v8_common_libshared_files", "v8_compiler_files")
engine = list(dict.fromkeys(engine + [V8 / "src/objects/js-temporal-helpers.cc"]))
# The optimising compiler works on another thread, and the rest of these hardly run: they are built for size.
COLD = re.compile(r"/src/(asmjs|compiler|debug|diagnostics|logging|profiler)/|turboshaft-graph-interface")
cold = [path for path in engine if COLD.search(str(path)[len(str(V8)) :])]
# These use names and macros that the engine's headers define in another way.
standalone = [path for path in engine if path.relative_to(V8).parts[:2] in (("src", "base"), ("src", "bigint"))]
hot = [path for path in engine if path not in cold + standalone] + definitions + [special_case]


def compile_engine(label, flags):
    # A profile names a static function by its file, whose folder differs between machines.
    flags += " -mllvm -static-func-full-module-prefix=false -mllvm -disable-vp"
    objects = compile_all(label, hot, f"-O2 {flags}", "generated", headers=ENGINE_HEADERS)
    return objects + compile_all(f"{label}-cold", cold, f"-Os {flags}", "generated", headers=ENGINE_HEADERS)


# Its name changes with it, so that all is compiled again. What training seldom ran is built for size, and what it never
# ran for size alone. A function that has changed since is built as without a profile.
counts = Path(__file__).with_name("profile.zst").read_bytes()
profile = OUT / f"profile-{hashlib.sha256(counts).hexdigest()[:12]}.profdata"
if not profile.exists():
    text = write(OUT / "profile.txt", subprocess.check_output(["zstd", "-d"], input=counts).decode())
    subprocess.run(["llvm-profdata-22", "merge", "-o", profile, text], check=True)
# Inlining for the usual 99% of the counts would add 3 MB.
BY_PROFILE = """
-profile-summary-cutoff-hot=950000 -pgso-cutoff-instr-prof=999000 -profile-summary-cold-count=0 -pgo-cold-func-opt=minsize
""".split()
unprofiled = compile_all("v8", standalone, after="generated")
engine = compile_engine("v8", " -mllvm ".join([f"-fprofile-use={profile}"] + BY_PROFILE)) + unprofiled
# Code that only runs once, inside mksnapshot, needs no optimisation.
maker = compile_all("init", sources("icu/v8_initializers_files") + initializers, "-O0", "generated", headers=ASSEMBLER_HEADERS)
maker += compile_all("mksnapshot", sources("mksnapshot_files"), "-O0", "generated", unity=False)
# V8 has one profile of its builtins for all 64-bit processors.
snapshot = generate(
    [GEN / "snapshot.cc", GEN / "embedded.S"],
    "mksnapshot",
    maker + step("archive", ["libengine.a"], engine) + base + icu,
    f"--target_os=linux --target_arch={ARCH} --embedded_variant=Default --no-native-code-counters --random-seed 314159265"
    f" --startup_src {GEN}/snapshot.cc --embedded_src {GEN}/embedded.S --reorder-builtins --warn-about-builtin-profile-data"
    f" --turbo-profiling-input {V8}/tools/builtins-pgo/profiles/x64.profile > mksnapshot.log",
)
boot = compile_all("boot", snapshot + [V8 / "src/init/setup-isolate-deserialize.cc"], after="generated", unity=False)
step("archive", ["libv8.a"], engine + boot)
# For tests/bench/training/. Its counters are a shared mapping, so sandboxed and killed processes count too.
counting = compile_engine("counting", f"-fprofile-generate={OUT}/counts -fprofile-continuous")
step("archive", ["libv8-counting.a"], counting + unprofiled + boot)

protocol = [GEN / f"src/inspector/protocol/{domain}.cpp" for domain in "Protocol Console Debugger HeapProfiler Profiler Runtime Schema".split()]
(GEN / "include").mkdir(exist_ok=True)
protocol_generator = V8 / "third_party/inspector_protocol"
step(
    "run",
    protocol,
    [V8 / "include/js_protocol.pdl"],
    line=f"python3 {protocol_generator}/code_generator.py --jinja_dir {THIRD_PARTY} --inspector_protocol_dir third_party/inspector_protocol"
    f" --config {V8}/src/inspector/inspector_protocol_config.json --config_value protocol.path={V8}/include/js_protocol.pdl"
    f" --output_base {GEN}/src/inspector",
)
inspector = compile_all("inspector", sources("v8_inspector_files"), "-Oz", f"generated {protocol[0]}")
inspector += compile_all("inspector", protocol + sources("crdtp_platform_files"), "-Oz", f"generated {protocol[0]}", unity=False)
step("archive", ["libinspector.a"], inspector)
ninja.append("default libv8.a libinspector.a")
write(OUT / "build.ninja", "\n".join(ninja) + "\n")
