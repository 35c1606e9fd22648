"""Finds the code and constants that are reached only through gates, and so can stay compressed until one is called."""

import re
from collections import defaultdict

from features import FEATURES, ONLY_ON_X64
from graph import Graph, Node
from objects import SHF_EXECINSTR, SHF_WRITE, Section

# A gate names its parts in one word.
MOST_PARTS = 32
# The first part is all the smaller ones.
SMALLEST_PART = 16 << 10
PAGE = "ALIGN(CONSTANT(MAXPAGESIZE))"
OTHER_SECTIONS = ".entry .text .rodata.early .rodata.cold .rodata.start .rodata .data .data.rel.ro .tdata .init_array"


def functions_of(graph: Graph, feature: str) -> set[bytes]:
    pattern = re.compile("|".join(FEATURES[feature]).encode())
    names = (node for node in graph.targets if isinstance(node, bytes) and pattern.match(node))
    gates = {name for name in names if graph.targets[name][0].flags & SHF_EXECINSTR}
    if not gates and feature not in ONLY_ON_X64:
        raise SystemExit(f"error: no function leads into {feature}. Correct its patterns in cmake/link/features.py.")
    return gates


def has_contents(node: Node) -> bool:
    return isinstance(node, Section) and not node.name.startswith(b".bss")


def divide_into_parts(sections_of: list[set[Section]]) -> list[set[Section]]:
    """A part is the sections that the same features reach. So a feature restores little more than it needs."""
    groups = defaultdict(set)
    for section in set().union(*sections_of):
        groups[tuple(section in sections for sections in sections_of)].add(section)
    by_size = sorted(((sum(section.size for section in group), key) for key, group in groups.items()), reverse=True)
    large = [groups.pop(key) for size, key in by_size[: MOST_PARTS - 1] if size >= SMALLEST_PART]
    return [set().union(*groups.values()), *large]


class Deferral:
    def __init__(self, graph: Graph) -> None:
        functions = [functions_of(graph, feature) for feature in FEATURES]
        ends = set().union(*functions)
        outside = graph.reach(graph.roots - ends, lambda node: node not in ends)
        reached = [graph.reach(own, lambda node: node not in outside and node not in ends) for own in functions]
        sections_of = [set(filter(has_contents, nodes)) for nodes in reached]
        # Calls within a feature need no gate.
        called = graph.roots | graph.targets_of(outside)
        called = called.union(*(graph.targets_of(nodes) - own for own, nodes in zip(functions, reached)))
        self.variables = {section for sections in sections_of for section in sections if section.flags & SHF_WRITE}
        self.parts = divide_into_parts([sections - self.variables for sections in sections_of])
        masks = [sum(1 << index for index, part in enumerate(self.parts) if part & sections) for sections in sections_of]
        self.gates = {gate.decode(): mask for own, mask in zip(functions, masks) for gate in sorted(own & called)}

    def section_names(self) -> dict[Section, str]:
        names = {section: f".deferred.{index}" for index, part in enumerate(self.parts) for section in part}
        return names | dict.fromkeys(self.variables, ".deferred_variables")

    def gate_list(self) -> str:
        gates = "".join(f"gate {gate}, {mask}\n" for gate, mask in self.gates.items())
        return gates + "".join(f"part {index}\n" for index in range(len(self.parts)))

    def parts_that_run_without(self, wanted: int) -> list[int]:
        """The first part is left out: it also holds code of features that have not been restored."""
        lacking = [mask for mask in self.gates.values() if not mask >> wanted & 1]
        return [index for index in range(1, len(self.parts)) if any(mask >> index & 1 for mask in lacking)]

    def linker_script(self) -> str:
        """Each part is a section, or equal functions of two parts would be folded into one. AT() starts a segment."""
        lines = ["SECTIONS {", ".gates : { *(.gates .gates.*) }"]
        for index in range(len(self.parts)):
            name = f".deferred.{index}"
            place = f"AT(ADDR({name}))" if index == 0 else ""
            start, end = f"evpack_part_{index} = .;", f". = {PAGE}; evpack_part_{index}_end = .;"
            lines.append(f"{name} {PAGE} : {place} {{ {start} *({name}) {end} }}")
        lines += ["} INSERT BEFORE .eh_frame_hdr;", f"NOCROSSREFS_TO(.deferred_variables {OTHER_SECTIONS})"]
        # The linker checks all the above: the link fails if anything refers to a part that may be missing.
        for index in range(len(self.parts)):
            others = " ".join(f".deferred.{other}" for other in self.parts_that_run_without(index))
            lines.append(f"NOCROSSREFS_TO(.deferred.{index} {others} {OTHER_SECTIONS})")
        return "\n".join(lines)
