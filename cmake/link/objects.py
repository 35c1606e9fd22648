"""Reads archives of 64-bit ELF objects, and writes them again with sections renamed."""

import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

SHT_SYMTAB, SHT_RELA, SHT_SYMTAB_SHNDX = 2, 4, 18
SHF_WRITE, SHF_ALLOC, SHF_EXECINSTR, SHF_MERGE, SHF_STRINGS, SHF_GNU_RETAIN = 1, 2, 4, 0x10, 0x20, 0x200000
STB_LOCAL, STB_WEAK = 0, 2
SHN_LORESERVE, SHN_XINDEX = 0xFF00, 0xFFFF

SECTION_HEADER = struct.Struct("<IIQQQQIIQQ")
SYMBOL = struct.Struct("<IBBHQQ")
ARCHIVE_MAGIC = b"!<arch>\n"
MEMBER_HEADER = struct.Struct("16s32s10s2s")


@dataclass(eq=False, slots=True)
class Section:
    name: bytes
    kind: int
    flags: int
    offset: int
    size: int
    link: int
    info: int
    new_name: str = ""


@dataclass(slots=True)
class Symbol:
    name: bytes
    binding: int
    section: Section | None


class Object:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.table_offset, count, self.names_index = struct.unpack_from("<Q12xHH", data, 40)
        # Numbers that are too large for the file's header are in the first section's.
        first = SECTION_HEADER.unpack_from(data, self.table_offset)
        count, self.names_index = count or first[5], first[6] if self.names_index == SHN_XINDEX else self.names_index
        rows = list(SECTION_HEADER.iter_unpack(data[self.table_offset : self.table_offset + count * SECTION_HEADER.size]))
        names = rows[self.names_index][4]
        self.sections = [Section(self.string_at(names + row[0]), *row[1:3], *row[4:8]) for row in rows]
        self.symbols = [symbol for table in self.sections if table.kind == SHT_SYMTAB for symbol in self.read_symbols(table)]

    def string_at(self, offset: int) -> bytes:
        return self.data[offset : self.data.index(0, offset)]

    def contents(self, section: Section) -> memoryview:
        return memoryview(self.data)[section.offset : section.offset + section.size]

    def read_symbols(self, table: Section) -> Iterator[Symbol]:
        names = self.sections[table.link].offset
        large_indexes = next((self.contents(it).cast("I") for it in self.sections if it.kind == SHT_SYMTAB_SHNDX), ())
        for number, (name, info, _, index, _, _) in enumerate(SYMBOL.iter_unpack(self.contents(table))):
            index = large_indexes[number] if index == SHN_XINDEX else index if index < SHN_LORESERVE else 0
            yield Symbol(self.string_at(names + name), info >> 4, self.sections[index] if index else None)

    def references(self) -> Iterator[tuple[Section, list[Symbol]]]:
        for table in self.sections:
            if table.kind == SHT_RELA:
                # A relocation is six words, of which the fourth is its symbol's index.
                yield self.sections[table.info], [self.symbols[index] for index in set(self.contents(table).cast("I")[3::6])]

    def with_new_names(self) -> bytes:
        """The table of names moves to the end, where it can grow."""
        if not any(section.new_name for section in self.sections):
            return self.data
        data, names = bytearray(self.data), bytearray(self.contents(self.sections[self.names_index]))
        for index, section in enumerate(self.sections):
            if section.new_name:
                # Merging would move its constants away, to others of their kind.
                flags = section.flags & ~(SHF_MERGE | SHF_STRINGS)
                struct.pack_into("<IIQ", data, self.table_offset + index * SECTION_HEADER.size, len(names), section.kind, flags)
                names += f"{section.new_name}\0".encode()
        struct.pack_into("<QQ", data, self.table_offset + self.names_index * SECTION_HEADER.size + 24, len(data), len(names))
        return data + names


class Archive:
    def __init__(self, path: Path) -> None:
        self.name = path.name
        self.members: list[tuple[tuple[bytes, ...], Object | bytes]] = []
        data, offset = path.read_bytes(), len(ARCHIVE_MAGIC)
        while offset < len(data):
            header = MEMBER_HEADER.unpack_from(data, offset)
            start, size = offset + MEMBER_HEADER.size, int(header[2])
            contents, offset = data[start : start + size], start + size + size % 2
            # The index of symbols would be out of date, and lld does not read it.
            if header[0].rstrip() != b"/":
                self.members.append((header, Object(contents) if contents.startswith(b"\x7fELF") else contents))
        self.objects = [member for _, member in self.members if isinstance(member, Object)]

    def write_into(self, folder: Path) -> Path:
        with open(folder / self.name, "xb") as file:
            file.write(ARCHIVE_MAGIC)
            for (name, attributes, _, end), member in self.members:
                contents = member.with_new_names() if isinstance(member, Object) else member
                header = MEMBER_HEADER.pack(name, attributes, b"%-10d" % len(contents), end)
                file.writelines([header, contents, b"\n" * (len(contents) % 2)])
        return folder / self.name
