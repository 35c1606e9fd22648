"""Finds the constants that a start reads. The kernel maps 64 KB around each, so they cost less memory together."""

from graph import Graph, Node
from objects import SHF_MERGE, Section

# Larger ones are tables, of which a start reads little if anything.
LARGEST_CONSTANT = 64 << 10


def is_small_constant(section: Section) -> bool:
    return section.name.startswith(b".rodata") and not section.flags & SHF_MERGE and section.size <= LARGEST_CONSTANT


def names_of_start_constants(graph: Graph, functions: list[bytes]) -> dict[Section, str]:
    """Each constant is sorted by the first of the functions that refers to it."""
    names: dict[Section, str] = {}

    def is_followed(node: Node) -> bool:
        return isinstance(node, bytes) or (node not in names and is_small_constant(node))

    for rank, function in enumerate(functions):
        for node in graph.reach(graph.definitions.get(function, ()), is_followed):
            if isinstance(node, Section) and is_small_constant(node):
                names[node] = f".rodata.start.{rank:06}"
    return names
