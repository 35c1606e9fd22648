#!/usr/bin/env python3
"""Collects the version and the licence of each library in the runtime, as a C++ table and as a text file."""
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator, NamedTuple

project, engine, ada, brotli, libuv, llhttp, openssl, sqlite, zlib, roots, uvwasi = map(Path, sys.argv[1:-2])
table_file, text_file = map(Path, sys.argv[-2:])
COMMON_LICENSES = Path("/usr/share/common-licenses")

# By folder in Chromium's third_party.
ENGINE_LIBRARIES = {
    "abseil-cpp": "Apache-2.0",
    "dragonbox": "BSL-1.0 OR Apache-2.0 WITH LLVM-exception",
    "fast_float": "MIT OR Apache-2.0 OR BSL-1.0",
    "fdlibm": "SunPro",
    "fp16": "MIT",
    "highway": "Apache-2.0 OR BSD-3-Clause",
    "icu": "Unicode-3.0",
    "simdutf": "MIT",
}

DEBIAN_LIBRARIES = [
    ("c-ares", "libc-ares-dev", "MIT"),
    ("cli11", "libcli11-dev", "BSD-3-Clause"),
    ("glibc", "libc6-dev", "LGPL-2.1-or-later"),
    ("libc++", "libc++-22-dev", "Apache-2.0 WITH LLVM-exception"),
    ("libffi", "libffi-dev", "MIT"),
    ("libseccomp", "libseccomp-dev", "LGPL-2.1-only"),
    ("nghttp2", "libnghttp2-dev", "MIT"),
    ("rapidjson", "rapidjson-dev", "MIT"),
    ("xxhash", "libxxhash-dev", "BSD-2-Clause"),
    ("zstd", "libzstd-dev", "BSD-3-Clause"),
]


class Library(NamedTuple):
    name: str
    version: str
    license: str
    notices: str


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def license_files(*folders: Path) -> str:
    files = sorted(file for folder in folders for file in folder.glob("[Ll][Ii][Cc][Ee][Nn]*") if file.is_file())
    return "\n".join(dict.fromkeys(read(file) for file in files))


def version_in(header: Path, pattern: str) -> str:
    return ".".join(re.findall(pattern, read(header)))


def built_from_source() -> Iterator[Library]:
    v8 = engine / "v8"
    parts = [v8 / "third_party" / name for name in ("glibc", "rapidhash-v8", "siphash", "utf8-decoder")]
    yield Library("v8", version_in(v8 / "include/v8-version.h", r"(?:OR_VERSION|_NUMBER|_LEVEL) (\d+)"), "BSD-3-Clause",
                  license_files(v8, *parts))
    for name, spdx in ENGINE_LIBRARIES.items():
        folder = engine / "third_party" / name
        fields = dict(re.findall(r"^(Version|Revision): (?:upstream/v)?(\S+)", read(folder / "README.chromium"), re.M))
        version = fields["Revision"][:12] if fields["Version"] == "N/A" else fields["Version"]
        yield Library(name, version, spdx, license_files(folder, folder / "src"))
    numbers = r"#define \w+_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)"
    yield Library("ada", version_in(ada / "include/ada/ada_version.h", r'ADA_VERSION "(.+)"'), "MIT OR Apache-2.0",
                  license_files(ada))
    yield Library("libuv", version_in(libuv / "include/uv/version.h", numbers), "MIT", read(libuv / "LICENSE"))
    yield Library("llhttp", version_in(llhttp / "include/llhttp.h", numbers), "MIT", license_files(llhttp))
    yield Library("openssl", version_in(openssl / "openssl/opensslv.h", r'OPENSSL_VERSION_STR "(.+)"'), "Apache-2.0",
                  license_files(openssl))
    yield Library("uvwasi", version_in(uvwasi / "include/uvwasi.h", numbers), "MIT", license_files(uvwasi))
    yield Library("brotli", version_in(brotli / "c/common/version.h", numbers), "MIT", license_files(brotli))
    yield Library("sqlite", read(sqlite / "VERSION").strip(), "blessing", license_files(sqlite))
    yield Library("zlib", version_in(zlib / "zlib.h", r'define ZLIB_VERSION "(.+)"'), "Zlib", license_files(zlib))
    if (roots / "mozilla").is_dir():
        yield Library("mozilla-root-certificates", "", "MPL-2.0", read(COMMON_LICENSES / "MPL-2.0"))


def from_debian() -> Iterator[Library]:
    for name, package, spdx in DEBIAN_LIBRARIES:
        version = subprocess.check_output(["dpkg-query", "-Wf", "${source:Upstream-Version}", package], text=True)
        # Slim images leave the documentation out, and a copyright file only points to the long licences.
        files = [Path("/usr/share/doc", package, "copyright"), COMMON_LICENSES / re.sub(r"(-only|-or-later| .*)$", "", spdx)]
        yield Library(name, re.split(r"[+~]", version)[0], spdx, "\n".join(read(file) for file in files if file.is_file()))


def from_npm() -> Iterator[Library]:
    for name in json.loads(read(project / "stdlib/vendor.json")):
        folder = project / "node_modules" / name
        package = json.loads(read(folder / "package.json"))
        yield Library(name, package["version"], package["license"], license_files(folder))


libraries = sorted([*built_from_source(), *from_debian(), *from_npm()])
rows = "".join("{" + ", ".join(f'R"notice({field})notice"' for field in library) + "},\n" for library in libraries)
table_file.write_text(f"""#include "packer/inspect/libraries.h"
static constexpr evpack::Library kLibraries[] = {{\n{rows}}};
std::span<const evpack::Library> evpack::runtime_libraries() {{ return kLibraries; }}
""", encoding="utf-8")
text_file.write_text("".join(f"{'=' * 80}\n{it.name} {it.version} ({it.license})\n\n{it.notices}\n" for it in libraries),
                     encoding="utf-8")
