"""Writes ICU's data for the runtime: python3 cmake/locales OUTPUT ICU TZDATA ENGINES_ICU

It is what JavaScript can reach of ICU's own data, which is Node's. Each part that an app may go without is a file.
They all have the layout of the whole, with zeros in the place of the other parts' items.
"""

import re
import sys
from pathlib import Path

from bundles import prune_tree
from converters import without_encoding_tables
from packages import Items, read_package, write_package
from time_zones import compile_time_zones

CONVERTERS = re.compile(r".*\.cnv|cnvalias\.icu")
# Domain names, transliteration, spoofing, characters' names, line breaks, and numbers in words but for calendars.
UNREACHABLE_ITEMS = re.compile(
    r".*\.(spp|cfu)|translit/.*|unames\.icu|(uts46|nfkc_scf)\.nrm|brkitr/(line|title).*\.brk"
    r"|rbnf/(?!(root|res_index|ja|zh|zh_Hant)\.).*")

# The units of ECMA-402.
UNIT = "(acre|(giga|kilo|mega|tera)?bit|(giga|kilo|mega|peta|tera)?byte|celsius|(centi|kilo|milli)?meter|day|degree" \
    "|fahrenheit|fluid-ounce|foot|gallon|(kilo)?gram|hectare|hour|inch|(milli)?liter|(micro|milli|nano)?second|mile" \
    "|mile-scandinavian|minute|month|ounce|percent|pound|stone|week|yard|year)"
# By folder: the resources that no API of V8's reads.
UNREACHABLE_RESOURCES = {
    "": r"/(characterLabel|personNames|\w*ExemplarCharacters\w*|measurementSystemNames|NumberElements/minimalPairs"
        r"|fields/(mon|tue|wed|thu|fri|sat|sun)(-\w+)?)",
    "coll": r"/UCARules|/collations/[^/]+/Sequence",
    "lang": r"/(Keys|characterLabelPattern|Types[^/]*/(?!calendar$)[^/]+)",
    "unit": rf"/units\w*/(?!compound/)[^/]+/(?!{UNIT}(-per-{UNIT})?$)[^/]+",
}

NEEDS_INTL = re.compile(r"(coll|curr|lang|region|unit)/(?!(root|pool|res_index|en|en_US|en_US_POSIX|supplementalData)\.|ucadata).*")


def part_of(name: str) -> str:
    """A Date's text names the time zone in the launch's language, so the main folder and zone/ are basic."""
    return "dictionaries" if name.endswith(".dict") else "languages" if NEEDS_INTL.fullmatch(name) else "basic"


def without_unreachable_resources(items: Items) -> Items:
    for folder, pattern in UNREACHABLE_RESOURCES.items():
        unwanted = re.compile(pattern)
        tree = {name: data for name, data in items.items() if name.endswith(".res") and name.rpartition("/")[0] == folder}
        items = items | prune_tree(tree, lambda path: unwanted.fullmatch(path) is not None)
    return items


output, icu, tzdata, engines_icu = (Path(argument).resolve() for argument in sys.argv[1:])
header, complete = read_package(icu / "source/data/in/icudt78l.dat")
_, chromiums = read_package(engines_icu / "common/icudtl.dat")

items = {name: data for name, data in complete.items() if not (UNREACHABLE_ITEMS.fullmatch(name) or CONVERTERS.fullmatch(name))}
items = without_unreachable_resources(items)
# Chromium's are those of the Encoding Standard, and no others.
items |= {name: without_encoding_tables(data) for name, data in chromiums.items() if name.endswith(".cnv")}
items["cnvalias.icu"] = chromiums["cnvalias.icu"]
# The engine's ICU is compiled to find Japanese phrases with this model, and splits no Chinese or Japanese without it.
items["brkitr/jaml.res"] = chromiums["brkitr/jaml.res"]
items["zoneinfo64.res"] = compile_time_zones(tzdata, icu / "source/tools/tzcode", engines_icu / "source/common")

for part in set(map(part_of, items)):
    write_package(output / part, header, {name: data if part_of(name) == part else bytes(len(data)) for name, data in items.items()})
