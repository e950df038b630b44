import importlib
import os
import subprocess
import sys
from collections import namedtuple

import pytest

from knn_core.engine import kernel_cache

SOURCES = {
    "settings": "FACTOR = 2\nNOTE = 'old'\n",
    "pair": "from typing import NamedTuple\nclass Pair(NamedTuple):\n    a: int\n    b: int\n",
    "inner": (
        "from knn_core.engine.jit import helper\nfrom toy.settings import FACTOR\n"
        "@helper\ndef grow(x):\n    return x * FACTOR + 1\n"
    ),
    "outer": (
        "from knn_core.engine.jit import kernel\nfrom toy import inner\nfrom toy.pair import Pair\n"
        "@kernel\ndef work(pair):\n    return inner.grow(pair.a)\n"
    ),
}
Run = namedtuple("Run", "answer compiled")


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A package with one kernel, and a cache of its own."""
    (tmp_path / "toy").mkdir()
    for name, source in SOURCES.items():
        (tmp_path / "toy" / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "toy"


def run():
    """Import the package afresh, and call its kernel."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
        del sys.modules[name]
    importlib.invalidate_caches()
    outer = importlib.import_module("toy.outer")
    return Run(outer.work(outer.Pair(a=10, b=100)), compiled=not outer.work.stats.cache_hits)


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("file", "old", "new", "after"),
    [
        ("inner", "+ 1", "+ 5", Run(25, compiled=True)),
        ("settings", "= 2", "= 3", Run(31, compiled=True)),
        ("pair", "a: int\n    b: int", "b: int\n    a: int", Run(21, compiled=True)),
        ("settings", "old", "new", Run(21, compiled=False)),
        ("outer", "@kernel", "# a comment\n@kernel", Run(21, compiled=False)),
    ],
)
def test_an_edit_recompiles_just_when_it_reaches_the_kernel(toy, file, old, new, after):
    assert run() == Run(21, compiled=True)
    edit(toy / f"{file}.py", old, new)
    assert run() == after


@pytest.mark.parametrize("module", ["pair", "inner"])
def test_a_moved_module_recompiles(toy, module):
    run()
    (toy / f"{module}.py").rename(toy / "moved.py")
    edit(toy / "outer.py", "toy.pair" if module == "pair" else "inner", "toy.moved" if module == "pair" else "moved")
    assert run() == Run(21, compiled=True)


def test_a_file_cut_short_is_replaced(toy):
    run()
    (saved,) = (toy.parent / "cache").iterdir()
    saved.write_bytes(saved.read_bytes()[:500])
    assert [run(), run()] == [Run(21, compiled=True), Run(21, compiled=False)]


def test_a_folder_that_cannot_be_written_is_passed_over(toy, monkeypatch):
    folders = [toy / "outer.py" / "under a file"]
    monkeypatch.setattr(kernel_cache, "_folders", lambda: folders)
    assert [run(), run()] == [Run(21, compiled=True)] * 2
    folders.append(toy / "writable")
    assert [run(), run()] == [Run(21, compiled=True), Run(21, compiled=False)]


def test_a_user_with_no_home_gets_an_answer(toy, monkeypatch):
    def unknown(user_id):
        raise KeyError(user_id)

    monkeypatch.setattr(pytest.importorskip("pwd"), "getpwuid", unknown)
    for name in ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(kernel_cache, "__file__", str(toy / "outer.py" / "under a file"))
    assert [run(), run()] == [Run(21, compiled=True)] * 2


def test_another_process_compiles_nothing_and_heeds_the_limit_on_cores():
    code = """
from knn_core.engine import pool
from knn_ui.server import kernels
with kernels.telling_if_compiled(lambda: print("compiled")):
    kernels.load()
print(pool.THREADS)
"""
    limited = os.environ | {"KNN_LAB_THREADS": "", "LOKY_MAX_CPU_COUNT": "1"}  # joblib treats it as it does a quota
    assert subprocess.check_output([sys.executable, "-c", code], text=True, env=limited).split() == ["1"]
