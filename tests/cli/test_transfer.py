from datetime import UTC, datetime

import pytest

from petmemory_gui.cli.main import main
from tests.formats.makers import TAVERN_HEADER, gpt, gpt_chat, lines, save, tavern


@pytest.fixture
def run(folder, capsys):
    def run(*arguments):
        status = main(["--store", str(folder), *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


def test_importing_reports_and_suggests_and_a_repeat_is_no_failure(run, tmp_path):
    path = save(tmp_path / "c.json", [gpt_chat("c", gpt("user", "I live in Busan.", 1))])
    status, out, _ = run("import", path)
    assert status == 0
    assert "added 1 message in 1 conversation" in out
    assert "petmemory suggest" in out
    status, out, _ = run("import", path)
    assert (status, "Already there: 1" in out) == (0, True)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.jsonl", lines(TAVERN_HEADER), "Nothing was imported. Empty conversations: 1"),
        ("a.json", "{}", "SillyTavern"),
        ("a.csv", "text,valid_from\nTea,01/02/2024", "--date-order"),
    ],
)
def test_importing_nothing_fails_in_one_line(run, tmp_path, name, content, words):
    status, out, error = run("import", save(tmp_path / name, content))
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert words in error


@pytest.mark.parametrize("zone", ["Asia/Seoul", "asia/seoul", "+09:00", "UTC+9"])
def test_the_zone_of_local_times(run, store, tmp_path, zone):
    run("import", save(tmp_path / "a.jsonl", tavern("Mira", "Hi")), "--timezone", zone)
    assert store.query()[0].valid_from == datetime(2024, 3, 3, 12, 15, tzinfo=UTC)


def test_wrong_usage(run, tmp_path):
    assert run("import", tmp_path, "--timezone", "Mars/Olympus")[0] == 2
    assert run("export", tmp_path / "all.jsonl", "--search", "tea")[0] == 2


def test_exporting_says_that_erasure_will_not_reach_the_file(run, store, tmp_path):
    store.add_message("Hello")
    status, out, _ = run("export", tmp_path / "out.md")
    assert (status, "1 memory" in out, "will not reach" in out) == (0, True, True)
    assert "Hello" in (tmp_path / "out.md").read_text("utf-8")
