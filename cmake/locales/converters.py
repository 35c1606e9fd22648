"""Blanks the tables that ICU's converters encode with, since TextDecoder only decodes. The format is in ICU's ucnvmbcs.h."""

import struct

from packages import header_of

EXTENSION_ONLY = 14


def without_encoding_tables(converter: bytes) -> bytes:
    start = len(header_of(converter))
    start += struct.unpack_from("<I", converter, start)[0]
    version, _, _, _, first_table, _, flags = struct.unpack_from("<B3x6I", converter, start)
    # From version 5 on, ICU may rebuild one table from another.
    if version != 4 or flags & 0xFF == EXTENSION_ONLY:
        return converter
    extension = flags >> 8
    end = start + extension if extension else len(converter)
    return converter[: start + first_table].ljust(end, b"\0") + converter[end:]
