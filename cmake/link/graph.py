"""What each section of the libraries refers to, as the linker sees it when it collects garbage."""

from collections import defaultdict
from typing import Callable, Iterable

from objects import SHF_ALLOC, SHF_GNU_RETAIN, STB_LOCAL, STB_WEAK, Object, Section

# A section, or the name of a global symbol, which leads to each section that defines it.
Node = Section | bytes

ORDINARY_SECTIONS = (b".text", b".rodata", b".data", b".bss", b".eh_frame")


class Graph:
    def __init__(self, libraries: list[Object], own_objects: list[Object]) -> None:
        self.targets: dict[Node, list[Node]] = defaultdict(list)
        self.definitions: dict[bytes, list[Section]] = defaultdict(list)  # With the local symbols.
        own_names = (symbol.name for own in own_objects for symbol in own.symbols if symbol.binding != STB_LOCAL)
        self.roots: set[Node] = {name.removeprefix(b"__real_") for name in own_names}
        for member in libraries:
            self.roots.update(filter(is_always_linked, member.sections))
            for section, symbols in member.references():
                self.targets[section] += [it.section if it.binding == STB_LOCAL else it.name for it in symbols]
            for symbol in member.symbols:
                if symbol.section is None:
                    continue
                self.definitions[symbol.name].append(symbol.section)
                if symbol.binding != STB_LOCAL:
                    self.targets[symbol.name].append(symbol.section)
                # The system's libraries are not read, and may use the same instance of a template.
                if symbol.binding == STB_WEAK and b"2v8" not in symbol.name:
                    self.roots.add(symbol.name)

    def targets_of(self, nodes: Iterable[Node]) -> set[Node]:
        return {target for node in nodes for target in self.targets.get(node, ())}

    def reach(self, starts: Iterable[Node], is_followed: Callable[[Node], bool]) -> set[Node]:
        reached = set(starts)
        waiting = list(reached)
        while waiting:
            for target in self.targets.get(waiting.pop(), ()):
                if target is not None and target not in reached and is_followed(target):
                    reached.add(target)
                    waiting.append(target)
        return reached


def is_always_linked(section: Section) -> bool:
    is_special = not section.name.startswith(ORDINARY_SECTIONS) or section.flags & SHF_GNU_RETAIN != 0
    return section.flags & SHF_ALLOC != 0 and is_special
