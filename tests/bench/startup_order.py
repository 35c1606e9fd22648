#!/usr/bin/env python3
"""Rewrites cmake/startup-order.zst: the functions that packed apps run as they start, for the linker to put together.

    npm ci --ignore-scripts --prefix tests/bench && make && tests/bench/startup_order.py && make

The constants that those functions refer to follow the same order. Needs valgrind.
"""
import bisect
import re
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
# From the smallest start to the largest. The last is a busy server, which runs the collector and the optimising compilers.
APPS = """
apps/hello.cjs apps/bare.cjs apps/notes.mjs apps/schema.mjs starts/built_ins.js apps/chat.cjs starts/local_time.js
apps/api.mjs apps/invoice.cjs net/held.js
""".split()

runtime = ROOT / "build/static-runtime"
listing = subprocess.check_output(["llvm-nm-22", "--numeric-sort", "--defined-only", runtime], text=True)
symbols = [(int(address, 16), name) for address, kind, name in map(str.split, listing.splitlines()) if kind in "tTwWi"]
starts = [address for address, _ in symbols]


def functions_run(script):
    with tempfile.NamedTemporaryFile("r") as profile, tempfile.TemporaryDirectory() as folder:
        app = f"{folder}/app"
        subprocess.run([ROOT / "build/bin/evpack", "build", HERE / script, "-o", app], check=True, capture_output=True)
        options = ["--tool=callgrind", "--dump-instr=yes", "--compress-pos=no", f"--callgrind-out-file={profile.name}"]
        subprocess.run(["valgrind", *options, app], check=True, capture_output=True)
        addresses = {int(found, 16) for found in re.findall(r"^0x[0-9a-f]+", profile.read(), re.M)}
    places = {bisect.bisect(starts, address) - 1 for address in addresses if starts[0] <= address <= starts[-1]}
    # V8's builtins are one section, which is ordered already.
    return {symbols[place][1] for place in places if not symbols[place][1].startswith("Builtins_")}


runs = list(map(functions_run, APPS))
# Functions that the same apps run lie together.
names = sorted(set().union(*runs), key=lambda name: ([name not in run for run in runs], name))
order = ROOT / "cmake/startup-order.zst"
subprocess.run(["zstd", "-19", "-qf", "-o", order], input="\n".join(names), text=True, check=True)
