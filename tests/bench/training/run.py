#!/usr/bin/env python3
"""Rewrites cmake/engine/profile.zst: how often each branch of V8's is taken, for the compiler to optimise by.

    npm ci --ignore-scripts --prefix tests/programs && make && tests/bench/training/run.py

It links an evpack whose engine counts, and runs programs on it. None of them may be one that a benchmark times.
"""
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
BUILD = ROOT / "build"
WORK = BUILD / "training"
TOOL = WORK / "evpack"


def last_command(target):
    return subprocess.check_output(["ninja", "-C", BUILD, "-t", "commands", "-s", target], text=True).strip()


library = re.search(r"\S+/libv8\.a", last_command("static-runtime"))[0]
engine = Path(library).parents[1] / "build"
subprocess.run(["ninja", "-C", engine, f"-j{os.cpu_count()}", "libv8-counting.a"], check=True)
WORK.mkdir(exist_ok=True)
for target in ("static-runtime", "bare-tool"):
    link = last_command(target).replace(library, f"{engine}/libv8-counting.a -fprofile-generate")
    # The counters refer to every function, so none could be deferred.
    link = link.replace(f"python3 -B {ROOT}/cmake/link ", "")
    subprocess.run(link.replace(f"-o {target}", f"-o {WORK}/{target}"), shell=True, cwd=BUILD, check=True)
assemble = last_command("bin/evpack").replace(f"{BUILD}/bin/evpack", str(TOOL))
subprocess.run(re.sub(r"/(bare-tool|static-runtime)\b", r"/training/\1", assemble), shell=True, check=True)
shutil.rmtree(engine / "counts")

jobs = [["node", "tests/programs/run.js"]]
jobs += [[TOOL, "run", script] for script in sorted(HERE.glob("*.js"))]
# The tests add breadth: code that never runs here is built for size alone.
jobs += [[TOOL, "run", test] for test in sorted(ROOT.glob("tests/stdlib/*.test.js"))]


def run(job):
    if subprocess.run(job, cwd=ROOT, env={**os.environ, "EVPACK": str(TOOL)}, capture_output=True).returncode != 0:
        print("Failed, and counted as far as it got:", job[-1], flush=True)


with ThreadPoolExecutor(os.cpu_count()) as pool:
    list(pool.map(run, jobs))
subprocess.run(["llvm-profdata-22", "merge", "--text", "-o", WORK / "counts.txt", *(engine / "counts").iterdir()], check=True)
subprocess.run(["zstd", "-19", "--long", "-qf", WORK / "counts.txt", "-o", ROOT / "cmake/engine/profile.zst"], check=True)
