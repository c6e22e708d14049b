"""What programs may rely on. A line of the pinned list may be added, but never changed or removed."""

import dataclasses
import enum
import inspect
import subprocess
import sys
import typing

import click

import petmemory_gui
from petmemory_gui.cli.main import petmemory
from petmemory_gui.mcp import graph_tools, memory_server
from tests.cli.test_manual import commands
from tests.processes import ROOT

PINNED = ROOT / "tests" / "public_interface.txt"


def mentioned(hint):
    if inspect.isclass(hint) and hint.__module__.startswith("petmemory_gui"):
        yield hint
    for part in typing.get_args(hint):
        yield from mentioned(part)


def library():
    """The exported names, and the values that can be reached through them."""
    waiting = [getattr(petmemory_gui, name) for name in petmemory_gui.__all__]
    yield from (f"import {name}" for name in petmemory_gui.__all__)
    for each in waiting:
        name = each.__name__
        if issubclass(each, enum.Enum):
            yield from (f"{name}.{member.name} = {member.value}" for member in each)
        elif issubclass(each, Exception):
            yield f"{name} is {', '.join(base.__name__ for base in each.__bases__)}"
        else:
            yield from members(each)
        if dataclasses.is_dataclass(each):
            hints = [hint for field, hint in typing.get_type_hints(each).items() if not field.startswith("_")]
            waiting += {found for hint in hints for found in mentioned(hint)} - set(waiting)


def members(owner):
    bookkeeping = (
        [f.name for f in dataclasses.fields(owner) if not f.repr] if dataclasses.is_dataclass(owner) else []
    )
    for name in {*vars(owner), *inspect.get_annotations(owner)} - {*bookkeeping}:
        if not name.startswith("_"):
            yield f"{owner.__name__}.{name}"
            method = getattr(owner, name, None)
            parameters = inspect.signature(method).parameters.values() if inspect.isroutine(method) else []
            for place, given in enumerate(p for p in parameters if p.name != "self"):
                where = "keyword" if given.kind is given.KEYWORD_ONLY else f"argument {place + 1}"
                default = "" if given.default is given.empty else f" = {given.default!r}"
                yield f"{owner.__name__}.{name} {where} {given.name}{default}"


def command_line():
    for name, command in [("", petmemory), *commands()]:
        words = f"petmemory {name}".strip()
        yield words
        for parameter in command.params:
            is_option = isinstance(parameter, click.Option)
            yield f"{words} {parameter.opts[0] if is_option else parameter.name.upper()}"


def mcp_tools():
    for server, tools in (("mcp", memory_server.TOOLS), ("mcp --graph", graph_tools.TOOLS)):
        for tool in tools:
            yield f"{server} tool {tool.name}"
            for name, field in tool.arguments.model_fields.items():
                yield f"{server} tool {tool.name} {field.alias or name}{' (required)' * field.is_required()}"


def interface():
    return sorted({*library(), *command_line(), *mcp_tools()})


def test_nothing_promised_has_changed_and_nothing_is_promised_by_accident():
    assert interface() == PINNED.read_text(encoding="utf-8").splitlines()


def test_the_library_loads_no_qt():
    script = "import sys; from petmemory_gui import *; MemoryStore.open().recall('tea'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True, cwd=ROOT
    )
    assert {"apsw", "PySide6", "mcp"} & set(loaded.stdout.split()) == {"apsw"}
