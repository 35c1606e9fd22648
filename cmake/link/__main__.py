"""Links the static runtime, with its libraries' sections sorted by when they are needed: python3 cmake/link LINK_COMMAND...

The command runs on copies of its archives, in which those sections have other names. docs/payload.md has the design.
"""

import gc
import subprocess
import sys
import tempfile
from pathlib import Path

from constants import names_of_start_constants
from deferred import Deferral
from graph import Graph
from objects import Archive, Object

GATES = Path(__file__).resolve().parents[2] / "runtime/engine/processor/gates.S"
ORDER_OPTION = "--symbol-ordering-file="

# Searching millions of objects for cycles would take half of the time.
gc.disable()

command = sys.argv[1:]
archives = {word: Archive(Path(word)) for word in command if word.endswith(".a") and not word.startswith("-")}
own_objects = [Object(Path(word).read_bytes()) for word in command if word.endswith(".o")]
order = next(Path(word.removeprefix(ORDER_OPTION)) for word in command if word.startswith(ORDER_OPTION))

graph = Graph([member for archive in archives.values() for member in archive.objects], own_objects)
deferral = Deferral(graph)
for section, name in (names_of_start_constants(graph, order.read_bytes().split()) | deferral.section_names()).items():
    section.new_name = name

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    copies = {word: archive.write_into(folder) for word, archive in archives.items()}
    (folder / "deferred.ld").write_text(deferral.linker_script())
    (folder / "gate_list.inc").write_text(deferral.gate_list())
    added = [GATES, f"-I{folder}", f"-Wl,-T,{folder}/deferred.ld", *(f"-Wl,--wrap={gate}" for gate in deferral.gates)]
    sys.exit(subprocess.run([*(copies.get(word, word) for word in command), *added]).returncode)
