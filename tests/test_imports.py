"""Third-party imports. The contracts in pyproject.toml cover the layers and Streamlit."""

import ast
import subprocess
import sys

import pytest
from harness import ROOT


def find_third_party_imports(path):
    names = set()
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            names |= {alias.name.split(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names.add(node.module.split(".")[0])
    return names - sys.stdlib_module_names


def test_the_core_imports_only_numpy_and_the_standard_library():
    assert set().union(
        *map(find_third_party_imports, (ROOT / "perceptron_core").rglob("*.py"))
    ) == {"numpy"}


@pytest.mark.parametrize(
    ("library", "directories"),
    [("pandas", {"hosts/streamlit", "tables"}), ("pyarrow", {"hosts/streamlit"})],
)
def test_a_library_is_imported_only_by_its_packages(library, directories):
    package = ROOT / "perceptron_ui"
    importers = [
        path for path in package.rglob("*.py") if library in find_third_party_imports(path)
    ]
    assert {path.parent.relative_to(package).as_posix() for path in importers} == directories


def test_view_models_and_actions_run_with_numpy_alone():
    program = """
import sys
before = set(sys.modules)
from perceptron_ui.registry import REGISTRY
from perceptron_ui.state.actions import Action
from perceptron_ui.state.app_state import SessionState
from perceptron_ui.state.reducer import apply_action
from perceptron_ui.state.url_codec import parse_query
from perceptron_ui.views.view_model import build_view_model
state = parse_query("boundary", {"data": "table"}, SessionState(REGISTRY))
for page in [*REGISTRY.pages] * 2:
    build_view_model(state).build_scene(lambda fraction: None).pack()
    state = apply_action(state, Action("start-over"))
    state = apply_action(state, Action("page", page))
modules = [module for name, module in sys.modules.items() if name not in before]
print(*{module.__name__.split(".")[0] for module in modules if "-packages" in str(module)})
"""
    result = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, capture_output=True, check=True
    )
    assert result.stdout.split() == [b"numpy"]


@pytest.mark.parametrize(
    "module", ["docs.make_picture", "benchmarks.site", "benchmarks.classroom", "benchmarks.limits"]
)
def test_development_scripts_can_be_imported(module):
    subprocess.run([sys.executable, "-c", f"import {module}"], cwd=ROOT, check=True)
