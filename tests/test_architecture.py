"""The rules of the layout that import-linter cannot see, checked on the source."""

import ast
import inspect
import re
from functools import cache
from importlib import import_module
from pkgutil import walk_packages

import sqlalchemy
from sqlalchemy.dialects import postgresql

import bot
import domain
from domain.core.service.use_cases import DECLARED

OURS = ("bot", "domain")
WRITING_SQL = re.compile(r"\b(INSERT INTO|UPDATE \w+( AS \w+)?\s+SET|DELETE FROM)\b")
WRITING_CALLS = (sqlalchemy.insert, sqlalchemy.update, sqlalchemy.delete, postgresql.insert)

EXEMPT = {
    # These are outside any one group's transaction.
    "domain.core.service.runner.Runner.load",
    "domain.core.store.clock.skip",
    "domain.erasure.service.erasure.postpone_all",
    "domain.payments.service.deadlines.extend_holds",
    "domain.payments.service.pay_details.change_own",
    "domain.people.service.settings.start",
}


@cache
def sources(package):
    found = walk_packages(package.__path__, f"{package.__name__}.")
    modules = [import_module(each.name) for each in found if "__main__" not in each.name]
    return [(module, ast.parse(inspect.getsource(module))) for module in modules]


@cache
def names_in(module, tree):
    """The module's globals, with what its functions import."""
    names = dict(vars(module))
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module.startswith(OURS):
            source = import_module(node.module)
            names |= {each.asname or each.name: getattr(source, each.name) for each in node.names}
    return names


def value_of(node, names):
    match node:
        case ast.Name(id=name):
            return names.get(name)
        case ast.Attribute(value=owner, attr=name):
            owner = value_of(owner, names)
            is_namespace = inspect.ismodule(owner) or inspect.isclass(owner)
            return getattr(owner, name, None) if is_namespace else None
        case ast.Constant(value=value):
            return value
    return None


def name_of(function):
    return f"{function.__module__}.{function.__qualname__}"


def is_a_write(value):
    if isinstance(value, str | sqlalchemy.TextClause):
        return bool(WRITING_SQL.search(str(value)))
    is_statement = isinstance(value, sqlalchemy.UpdateBase)
    return is_statement or any(value is call for call in WRITING_CALLS)


def uses(node, names):
    """The functions that the code names, and the methods that it awaits as `.name`."""
    for each in ast.walk(node):
        value = value_of(each, names)
        for used in value.values() if isinstance(value, dict) else [value]:
            if inspect.isfunction(used) or inspect.ismethod(used):
                yield name_of(used)
        match each:
            case ast.Await(value=ast.Call(func=ast.Attribute() as called)):
                if value_of(called, names) is None:
                    yield f".{called.attr}"


def domain_writers():
    """Each function or method that runs a write, by itself or through others."""
    writers, used_by = set(), {}
    for module, tree in sources(domain):
        # Locking an account creates its row, which changes nothing in the books.
        if module.__name__ == "domain.core.store.locks":
            continue
        names = names_in(module, tree)
        for top in tree.body:
            is_class = isinstance(top, ast.ClassDef)
            for node in top.body if is_class else [top]:
                if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                    prefix = f"{module.__name__}.{top.name}" if is_class else module.__name__
                    own = {f"{prefix}.{node.name}"} | ({f".{node.name}"} if is_class else set())
                    used_by[frozenset(own)] = set(uses(node, names))
                    if any(is_a_write(value_of(each, names)) for each in ast.walk(node)):
                        writers |= own
    while more := {n for own, used in used_by.items() if used & writers for n in own} - writers:
        writers |= more
    return writers


def test_the_bot_writes_to_the_domain_only_through_use_cases():
    called = {
        (name, module.__name__)
        for module, tree in sources(bot)
        for name in uses(tree, names_in(module, tree))
        if name.startswith("domain.")
    }
    writers, use_cases = domain_writers(), set(map(name_of, DECLARED))
    assert "domain.payments.service.write_offs.forgive" in writers
    unguarded = {each for each in called if each[0] in writers - use_cases}
    assert sorted(each for each in unguarded if each[0] not in EXEMPT) == []
    assert {name for name, _ in unguarded} == EXEMPT


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def private_names_of_libraries(module, tree):
    """Ruff's SLF001 finds `thing._name`, but not an import or a subclass's `self._name`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for each in node.names:
                parts = f"{getattr(node, 'module', '')}.{each.name}".strip(".").split(".")
                if parts[0] not in OURS:
                    yield from filter(is_private, parts)
        elif isinstance(node, ast.ClassDef) and (ours := vars(module).get(node.name)):
            bases = [b for b in ours.__mro__ if b.__module__.split(".")[0] not in OURS]
            theirs = {name for base in bases for name in vars(base) if is_private(name)}
            for each in ast.walk(node):
                name = getattr(each, "attr", None) or getattr(each, "name", None)
                if name in theirs:
                    yield name


def test_no_private_name_of_a_library_is_used():
    found = [
        (module.__name__, name)
        for package in (bot, domain)
        for module, tree in sources(package)
        for name in private_names_of_libraries(module, tree)
    ]
    assert found == []
