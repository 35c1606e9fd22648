#!/usr/bin/env python3
"""Rewrites cmake/startup-order.zst: the functions that packed apps run as they start, for the linker to put together.

    tests/bench/startup_order.py build/static-runtime PACKED_APP...

List the apps from the smallest to the largest, then tests/bench/net/held.js: what a busy server runs (the collector, the
optimising compilers) then shares pages too, which saves it 7 MB. Needs valgrind.
"""
import bisect
import re
import subprocess
import sys
import tempfile
from pathlib import Path

runtime, *apps = sys.argv[1:]
listing = subprocess.check_output(["llvm-nm-22", "--numeric-sort", "--defined-only", runtime], text=True)
symbols = [(int(address, 16), name) for address, kind, name in map(str.split, listing.splitlines()) if kind in "tTwWi"]
starts = [address for address, _ in symbols]


def functions_run(app):
    with tempfile.NamedTemporaryFile("r") as profile:
        options = ["--tool=callgrind", "--dump-instr=yes", "--compress-pos=no", f"--callgrind-out-file={profile.name}"]
        subprocess.run(["valgrind", *options, app], check=True, capture_output=True)
        addresses = {int(found, 16) for found in re.findall(r"^0x[0-9a-f]+", profile.read(), re.M)}
    places = {bisect.bisect(starts, address) - 1 for address in addresses if starts[0] <= address <= starts[-1]}
    return sorted(symbols[place][1] for place in places)


# V8's builtins are one section, which is ordered already.
names = dict.fromkeys(name for app in apps for name in functions_run(app) if not name.startswith("Builtins_"))
order = Path(__file__).resolve().parents[2] / "cmake/startup-order.zst"
subprocess.run(["zstd", "-19", "-qf", "-o", order], input="\n".join(names), text=True, check=True)
