"""Turns NSS's certdata.txt into a C table of the roots that are trusted for TLS servers.

Usage: root_certificates.py CERTDATA OUTPUT
"""

import re
import sys
from pathlib import Path

ATTRIBUTE = re.compile(r"^(CKA_\w+) (?:MULTILINE_OCTAL\n([\\0-7\n]*)END|\w+ (.*))$", re.MULTILINE)


def read_objects(text: str) -> list[dict[str, str]]:
    """Binary values stay as octal escapes, which C reads too."""
    objects: list[dict[str, str]] = []
    for name, octal, word in ATTRIBUTE.findall(text):
        if name == "CKA_CLASS":
            objects.append({})
        objects[-1][name] = octal.replace("\n", "") or word
    return objects


def identity(item: dict[str, str]) -> tuple[str, str]:
    return item["CKA_ISSUER"], item["CKA_SERIAL_NUMBER"]


def trusted_roots(objects: list[dict[str, str]]) -> list[dict[str, str]]:
    """Leaves out a root that is distrusted from some date on, as OpenSSL cannot enforce the date."""
    trusted = {identity(item) for item in objects if item.get("CKA_TRUST_SERVER_AUTH") == "CKT_NSS_TRUSTED_DELEGATOR"}
    return [
        item
        for item in objects
        if item["CKA_CLASS"] == "CKO_CERTIFICATE"
        and identity(item) in trusted
        and item.get("CKA_NSS_SERVER_DISTRUST_AFTER", "CK_FALSE") == "CK_FALSE"
    ]


def main(certdata: str, output: str) -> None:
    roots = trusted_roots(read_objects(Path(certdata).read_text(encoding="utf-8")))
    parts = [root["CKA_VALUE"] for root in roots]
    text = "\n".join(f'"{part}"' for part in parts)
    sizes = ", ".join(str(part.count("\\")) for part in parts)
    Path(output).write_text(
        f"const unsigned evpack_root_count = {len(roots)};\n"
        f"const unsigned short evpack_root_sizes[] = {{{sizes}}};\n"
        f"const char evpack_root_bytes[] =\n{text};\n"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
