"""The command line's page says what the commands do."""

import re
import shlex

import click

from petmemory_gui.cli.main import main, petmemory
from tests.processes import ROOT

MANUAL = (ROOT / "docs" / "cli.md").read_text(encoding="utf-8")


def commands(group=petmemory, path=""):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield f"{path}{name}", command
        if isinstance(command, click.Group):
            yield from commands(command, f"{path}{name} ")


def test_every_command_is_documented_with_its_options():
    rows = re.findall(r"^\| `([a-z -]*[a-z])[^`]*` \|(.*?)\|", MANUAL, re.MULTILINE)
    assert {name: set(re.findall(r"--[a-z-]+", options)) for name, options in rows} == {
        name: {flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")}
        for name, command in commands()
    }


def test_the_examples_run(capsys):
    lines = "".join(re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)).splitlines()
    assert [main(shlex.split(line)[1:]) for line in lines] == [0] * 8
    assert "Erased 1 relationship fact." in capsys.readouterr().out
