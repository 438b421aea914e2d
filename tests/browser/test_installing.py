"""Installation: the Makefile's Python, the requirements, and the browsers for `make test`."""

import io
import json
import shutil
import subprocess
import sys

import harness
import pytest
from packaging.requirements import Requirement
from plotly.offline import get_plotlyjs_version

# Runs this Python, which reports version 3.9, and copies itself into a virtual environment.
OLD_PYTHON = f"""#!/bin/sh
if [ "$1" = -c ]; then exec {sys.executable} -c "import sys; sys.version_info = (3, 9, 0); $2"; fi
if [ "$2" = venv ]; then mkdir -p .venv/bin && cp "$0" .venv/bin/python; else exit 1; fi
"""


def get_specifier(name):
    lines = (harness.ROOT / "requirements.txt").read_text().splitlines()
    return next(
        Requirement(line.split("#")[0]).specifier for line in lines if line.startswith(name)
    )


def test_latex2mathml_is_new_enough_for_the_lessons_coloured_formulas():
    assert list(get_specifier("latex2mathml").filter(["3.79.0", "3.80.0"])) == ["3.80.0"]


def test_the_site_and_the_app_have_the_same_plotly_js():
    dependencies = json.loads((harness.ROOT / "package.json").read_text())["devDependencies"]
    versions = [version for name, version in dependencies.items() if name.startswith("plotly.js")]
    assert versions == [get_plotlyjs_version()]
    assert [clause.operator for clause in get_specifier("plotly")] == ["=="]


def test_make_names_an_old_python_and_replaces_its_virtual_environment(tmp_path):
    def run_make(python):
        command = ["make", ".venv/app-installed", f"PYTHON={python}"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    shutil.copy(harness.ROOT / "Makefile", tmp_path)
    (tmp_path / "requirements.txt").touch()
    (old_python := tmp_path / "old-python").write_text(OLD_PYTHON)
    old_python.chmod(0o755)
    assert "needs Python 3.11 or newer, not 3.9" in run_make(old_python).stderr
    assert not (tmp_path / ".venv").exists()

    subprocess.run([old_python, "-m", "venv", ".venv"], cwd=tmp_path, check=True)
    assert run_make(sys.executable).returncode == 0
    assert (tmp_path / ".venv/app-installed").exists()


@pytest.mark.parametrize(
    ("answer", "is_terminal", "should_install"),
    [("y", True, True), ("", True, False), ("y", False, False)],
)
def test_install_prompts_before_using_sudo(monkeypatch, answer, is_terminal, should_install):
    commands, stdin = [], io.StringIO(answer + "\n")
    stdin.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stdin", stdin)
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    monkeypatch.setattr("shutil.which", {"apt-get": "apt-get"}.get)
    monkeypatch.setattr("subprocess.run", lambda command, check: commands.append(command))
    if should_install:
        harness.install_firefox()
        assert commands[-1] == ["sudo", "apt-get", "install", "-y", "firefox-esr"]
    else:
        with pytest.raises(SystemExit, match="sudo apt-get install -y firefox-esr"):
            harness.install_firefox()
        assert commands == []
