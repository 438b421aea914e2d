"""`make bench`, or `make bench ARGS="core tables"` for some sections only."""

import argparse
import os
import platform

from . import classroom, core, digits, grid, limits, multiclass, networks, pages, site, tables

SECTIONS = {
    "core": core,
    "multiclass": multiclass,
    "networks": networks,
    "digits": digits,
    "grid": grid,
    "tables": tables,
    "limits": limits,
    "pages": pages,
    "site": site,
    "classroom": classroom,
}

parser = argparse.ArgumentParser(prog="make bench")
parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}")
for name in parser.parse_args().sections or SECTIONS:
    print(f"\n## {name}\n\n| Work | Ours | Other | Result | Target | |\n|---|---|---|---|---|---|")
    SECTIONS[name].run_benchmarks()
