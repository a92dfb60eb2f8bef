"""Mutation testing of the domain's models: `uv run --group mutation python -m scripts.mutants`.

mutmut runs on a copy of the project. It skips properties and whatever is outside a function, so
the copy declares properties without a decorator, and the tables' mutants are run from here.
"""

# ruff: noqa: T201
import multiprocessing
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from difflib import unified_diff
from importlib.util import cache_from_source
from pathlib import Path
from typing import NamedTuple

import libcst as cst
import pytest
from hypothesis import Phase, settings
from mutmut.mutation.data import SourceFileMutationData
from mutmut.mutation.diff_apply import get_diff_for_mutant
from mutmut.mutation.file_mutation import create_mutations
from mutmut.stats import status_by_exit_code

ROOT = Path(__file__).parents[1]
COPY = ROOT / ".mutants"


class Area(NamedTuple):
    modules: list[str]
    # Those that run for a table's mutant. They use no fixture of tests/conftest.py.
    tests: list[str]


AREAS = {
    "money": Area(
        [
            "domain/core/model/money.py",
            "domain/core/model/ledger.py",
            "domain/expenses/model/splits.py",
            "domain/expenses/model/expenses.py",
            "domain/conversions/model.py",
        ],
        [
            "tests/core/test_money.py",
            "tests/core/test_ledger_model.py",
            "tests/expenses/test_expense_model.py",
            "tests/conversions/test_conversion_model.py",
            "tests/expenses/test_splits.py",
        ],
    ),
    "machines": Area(
        ["domain/payments/model/settlements.py", "domain/payments/model/transfers.py"],
        ["tests/payments/test_settlement_model.py", "tests/payments/test_transfer_model.py"],
    ),
    "guard": Area(
        ["domain/payments/model/guard.py", "domain/payments/model/balances.py"],
        ["tests/payments/test_guard_model.py", "tests/payments/test_balances_model.py"],
    ),
    "rights": Area(
        [
            "domain/core/model/rights.py",
            "domain/core/model/actors.py",
            "domain/core/model/members.py",
            "domain/payments/model/write_offs.py",
        ],
        [
            "tests/core/test_rights_model.py",
            "tests/core/test_roster.py",
            "tests/payments/test_roles_model.py",
            "tests/payments/test_settlement_model.py",
            "tests/people/test_weight_model.py",
        ],
    ),
}

# The folders of the features that have a model.
TESTS = [f"tests/{path.parent.name}" for path in sorted(ROOT.glob("domain/*/model*"))]
# Each of these takes seconds, and would run for hundreds of mutants.
SLOW_TESTS = [
    "tests/receipts/test_scan.py",
    "tests/reports/test_chart.py",
    "tests/files/formats/test_random_histories.py",
    "tests/files/formats/test_splitwise_export.py",
    "tests/files/formats/test_saved_files.py::test_a_file_past_a_limit",
]
PYTEST_OPTIONS = [
    "--override-ini=addopts=--import-mode=importlib",
    "--tb=no",
    "--assert=plain",
    "-pno:cacheprovider",
    "-pscripts.mutants",
]
MUTMUT_OPTIONS = {
    "source_paths": ["domain"],
    "only_mutate": ["domain/*/model/*", "domain/*/model.py"],
    "also_copy": ["bot", "migrations", "scripts", "docs"],
    "pytest_add_cli_args_test_selection": [*TESTS, *(f"--deselect={name}" for name in SLOW_TESTS)],
    "pytest_add_cli_args": [*PYTEST_OPTIONS, "-ppytest_asyncio.plugin", "-pxdist.plugin"],
    # A third kind of mutant changes every string already.
    "disable_mutation_types": ["string.lower", "string.upper"],
    "use_git_change_detection": ["false"],
}

# One failing example is enough, and shrinking it takes seconds.
settings.register_profile("mutants", phases=[Phase.explicit, Phase.generate])
settings.load_profile("mutants")


@pytest.hookimpl(tryfirst=True)
def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """Drop custom ids. A second collection in one process escapes them twice, and loses them."""
    for mark in metafunc.definition.iter_markers("parametrize"):
        mark.kwargs.pop("ids", None)


def pytest_make_parametrize_id(argname: str) -> str:
    return argname


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Function]) -> None:
    """Keep the pure tests: those that wait for no database, server or process."""
    slow = {item for item in items if "postgres" in item.fixturenames or _is_async(item)}
    config.hook.pytest_deselected(items=list(slow))
    items[:] = [item for item in items if item not in slow]


def _is_async(item: pytest.Function) -> bool:
    return item.get_closest_marker("asyncio") is not None


class Result(NamedTuple):
    module: str
    status: str
    diff: str = ""

    @property
    def is_killed(self) -> bool:
        return self.status in ("killed", "timeout")


class UndecorateProperties(cst.CSTTransformer):
    def leave_FunctionDef(
        self, original_node: cst.FunctionDef, updated_node: cst.FunctionDef
    ) -> cst.FunctionDef | cst.FlattenSentinel[cst.BaseStatement]:
        match updated_node.decorators:
            case [cst.Decorator(decorator=cst.Name(value="property" | "cached_property" as kind))]:
                name = updated_node.name.value
                declaration = cst.parse_statement(f"{name} = {kind}({name})")
                return cst.FlattenSentinel([updated_node.with_changes(decorators=[]), declaration])
        return updated_node


def copy_project() -> list[str]:
    """Returns the models' paths. mutmut's results stay, so it reruns only what has changed."""
    for folder in ("bot", "docs", "domain", "migrations", "scripts", "tests"):
        shutil.rmtree(COPY / folder, ignore_errors=True)
        shutil.copytree(ROOT / folder, COPY / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", COPY)
    options = (f"{name} = " + "\n  ".join(values) for name, values in MUTMUT_OPTIONS.items())
    (COPY / "setup.cfg").write_text("\n".join(["[mutmut]", *options]), encoding="utf-8")
    models = sorted([*COPY.glob("domain/*/model/*.py"), *COPY.glob("domain/*/model.py")])
    for path in models:
        tree = cst.parse_module(path.read_bytes())
        path.write_bytes(tree.visit(UndecorateProperties()).bytes)
        shutil.copystat(ROOT / path.relative_to(COPY), path)
    return [path.relative_to(COPY).as_posix() for path in models]


def function_results(module: str) -> Iterator[Result]:
    data = SourceFileMutationData(path=Path(module))
    data.load()
    for name, exit_code in data.exit_code_by_key.items():
        result = Result(module, status_by_exit_code[exit_code])
        if not result.is_killed:
            result = result._replace(diff=get_diff_for_mutant(name, path=module))
        yield result


def table_mutants(module: str) -> Iterator[str]:
    """mutmut's mutants outside functions, and one for each element that a table could lose."""
    tree, mutations, _, _ = create_mutations(module, (ROOT / module).read_text(encoding="utf-8"))
    for mutation in mutations:
        if not isinstance(mutation.contained_by_top_level_function, cst.FunctionDef):
            yield tree.deep_replace(mutation.original_node, mutation.mutated_node).code
    for table in _literals_outside_functions(tree):
        if len(table.elements) > 1:
            yield from (tree.deep_remove(element).code for element in table.elements)


def _literals_outside_functions(node: cst.CSTNode) -> Iterator[cst.Dict | cst.Set | cst.Tuple]:
    if isinstance(node, cst.Dict | cst.Set | cst.Tuple):
        yield node
    for child in node.children:
        if not isinstance(child, cst.FunctionDef | cst.Annotation):
            yield from _literals_outside_functions(child)


def passes(tests: list[str]) -> bool:
    """In a fork, which imports the models anew but has pytest loaded already."""

    def run() -> None:
        sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
        sys.exit(pytest.main([*PYTEST_OPTIONS, "-x", "--noconftest", "-Wdefault", *tests]))

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    process.join()
    return process.exitcode == 0


def install(module: str, source: str) -> None:
    """Python would keep the bytecode of a file that has the same size and second."""
    (COPY / module).write_text(source, encoding="utf-8")
    Path(cache_from_source(str(COPY / module))).unlink(missing_ok=True)


def table_results(area: Area) -> Iterator[Result]:
    if not passes(area.tests):
        sys.exit(f"These fail with no mutant: {' '.join(area.tests)}")
    for module in area.modules:
        original = (ROOT / module).read_text(encoding="utf-8")
        for mutant in table_mutants(module):
            install(module, mutant)
            lines = unified_diff(original.splitlines(), mutant.splitlines(), module, module, n=0)
            status = "survived" if passes(area.tests) else "killed"
            yield Result(module, status, "\n".join(line.rstrip() for line in lines))
        install(module, original)


def score(name: str, results: list[Result]) -> str:
    killed = sum(result.is_killed for result in results)
    unreached = sum(result.status == "no tests" for result in results)
    share = killed / len(results)
    return f"{name}: {killed} of {len(results)} killed ({share:.1%}), {unreached} not reached"


def main() -> None:
    models = copy_project()
    os.chdir(COPY)
    sys.path.insert(0, str(COPY))
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    subprocess.run([sys.executable, "-m", "mutmut", "run", *sys.argv[1:]], check=True)
    results = [result for module in models for result in function_results(module)]
    results += [result for area in AREAS.values() for result in table_results(area)]
    scores = []
    for name, area in AREAS.items():
        in_area = [result for result in results if result.module in area.modules]
        print(*(result.diff for result in in_area if not result.is_killed), sep="\n\n")
        scores.append(score(name, in_area))
    print("", *scores, score("all models", results), sep="\n")


if __name__ == "__main__":
    main()
