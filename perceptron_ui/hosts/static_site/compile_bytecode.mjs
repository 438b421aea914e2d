// Usage: node compile_bytecode.mjs PYODIDE_MODULE ARCHIVE..., from runtime.py.
// Writes a zip file to stdout, with the bytecode of every module that the site imports.
// Bytecode depends on the version of Python, so the site's own Pyodide must compile it.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [modulePath, ...archivePaths] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(modulePath));
const pyodide = await loadPyodide();
for (const path of archivePaths) pyodide.unpackArchive(new Uint8Array(readFileSync(path)), "zip");
pyodide.runPython(`
import sys
import perceptron_ui.hosts.static_site.host, numpy.ma, numpy.random
# These are imported on first use.
import latex2mathml.converter, markdown_it, mdit_py_plugins.dollarmath, segno
specs = [getattr(module, "__spec__", None) for module in sys.modules.values()]

import marshal, zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import PurePath

with zipfile.ZipFile("/bytecode.zip", "w") as archive:
    for spec in {spec.name: spec for spec in specs if spec and spec.has_location}.values():
        if spec.origin.endswith(".py"):
            depth = spec.name.count(".") + 1 + (spec.submodule_search_locations is not None)
            name = "/".join(PurePath(spec.origin).parts[-depth:])
            level = 0 if name.startswith("perceptron_") else 2  # 2 omits docstrings
            code = compile(spec.loader.get_data(spec.origin), spec.origin, "exec", optimize=level)
            # PEP 552: the flags 1 mean that this file is never checked against its source.
            header = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
            archive.writestr(name, header + marshal.dumps(code))
`);
process.stdout.write(pyodide.FS.readFile("/bytecode.zip"));
