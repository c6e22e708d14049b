import json

import pytest

from petmemory_gui import Kind, __version__
from petmemory_gui.cli.main import main
from tests.processes import petmemory


@pytest.fixture
def run(folder, capsys):
    def run(*arguments, status=0):
        assert main(["--store", str(folder), *arguments]) == status
        printed = capsys.readouterr()
        if status:
            assert printed.err.count("\n") == 1
        return printed.err if status else printed.out

    return run


def listed(printed):
    return [json.loads(line) for line in printed.splitlines()]


def test_version(run):
    assert run("--version") == f"PetMemory {__version__}\n"


def test_the_fact_verbs(run):
    [fact] = listed(
        run("remember", "relationship", "서울", "--key", "home", "--since", "2024-03-01", "--json")
    )
    assert (fact["kind"], fact["text"], fact["valid_to"], fact["precision"]) == (
        "relationship",
        "서울",
        None,
        "day",
    )
    memory = fact["memory_id"]
    run("change", memory, "Jeju", "--since", "2024-07-01")
    run("correct", memory, "Busan", "--since", "2024-01-01", "--until", "2024-07-01")
    run("end", memory, "--at", "2024-10-01")
    days = ("2023-12-31", "2024-01-01", "2024-06-30", "2024-07-01", "2024-10-01")
    found = [[v["text"] for v in listed(run("timeline", "--valid-at", day, "--json"))] for day in days]
    assert found == [[], ["Busan"], ["Busan"], ["Jeju"], []]
    run("retract", memory)
    assert run("timeline", "--valid-at", "2024-02-01") == "No memories.\n"
    assert "서울" in run("timeline", "--known-at", fact["recorded_from"])
    assert len(listed(run("history", memory, "--json"))) == 5
    assert "sound: 5 versions" in run("verify")


def test_a_bare_date_is_a_day_in_the_persons_zone(store, folder, clock):
    store.add_message("늦은 밤", said_at=clock.now.replace(hour=16))  # 01:00 on 2 June in Seoul
    shown = [
        petmemory(folder, "timeline", "--valid-at", day, TZ="Asia/Seoul", LC_ALL="C").stdout
        for day in ("2026-06-01", "2026-06-02")
    ]
    assert shown[0] == "No memories.\n"
    assert shown[1].startswith("2026-06-02 01:00  user          늦은 밤")


def test_text_cannot_drive_the_terminal(run, store):
    text = "\x1b[2J\x9b red\nline\u202e"
    store.add_message(text)
    for printed in (run("timeline"), run("timeline", "--json"), run("clear", "everything", "--dry-run")):
        assert not set(printed) & set("\x1b\x9b\u202e")
    assert listed(run("timeline", "--json"))[0]["text"] == text


def test_clear_previews_then_erases(run, store):
    said = store.add_message("I love zebra7731")
    store.remember(Kind.PREFERENCE, "Likes stripes", sources=[said.memory_id])
    preview = run("clear", "conversation", "--dry-run")
    assert all(
        part in preview for part in ("Would erase 1 message", "zebra7731", "Likes stripes", "Out of reach")
    )
    assert "--confirm DELETE" in run("clear", "conversation", status=2)
    assert "Type DELETE" in run("clear", "conversation", "--confirm", "delete", status=1)
    assert "empty" in run("clear", "everything", "--confirm", "DELETE", "--matching", "", status=1)
    assert (
        run("clear", "conversation", "--confirm", "DELETE", "--until", "2026-05-30")
        == "No memories matched.\n"
    )
    assert petmemory(store.folder, "check-gone", stdin="zebra7731\n").returncode == 1

    assert (
        run("clear", "conversation", "--confirm", "DELETE", "--matching", "zebra7731")
        == "Erased 1 message.\n"
    )
    assert petmemory(store.folder, "check-gone", "zebra7731").returncode == 0
    assert "part of conversation: 1 message; scrub confirmed" in run("receipts")
    assert run("erase", store.query()[0].memory_id, "--confirm", "DELETE") == "Erased 1 preference.\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ["nonsense"],
        ["timeline", "--kind", "mood"],
        ["timeline", "--known-at", "03/04/2026"],
        ["clear", "all"],
        ["clear", "everything", "--yes"],
    ],
)
def test_wrong_usage_is_status_2(run, arguments):
    assert run(*arguments, status=2).startswith("petmemory: ")


@pytest.mark.parametrize("command", ["verify", "check-gone word", "clear everything --confirm DELETE"])
def test_a_mistyped_folder_gives_no_false_comfort(run, folder, command):
    assert "no store" in run(*command.split(), status=1)
    assert not folder.exists()


def test_a_damaged_store_is_one_clear_line(run, folder):
    folder.mkdir()
    (folder / "memory.db").write_bytes(b"garbage" * 1000)
    assert "damaged" in run("timeline", status=1)
    assert "damaged" in run("verify", status=1)
