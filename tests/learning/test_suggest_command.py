import json

import pytest

from petmemory_gui.cli.main import main


@pytest.fixture
def suggest(db, folder, capsys):
    def run(*arguments, status=0):
        assert main(["--store", str(folder), "suggest", *arguments]) == status
        return capsys.readouterr()

    return run


def listed(suggest):
    return [json.loads(line) for line in suggest("--json").out.splitlines()]


def test_listing_reads_new_messages_first(suggest, say):
    assert (suggest().out, listed(suggest)) == ("Nothing to review.\n", [])
    say("저는 부산에 살아요.")
    [found] = listed(suggest)
    assert (found["kind"], found["text"], found["quote"]) == (
        "relationship",
        "부산에 산다",
        "저는 부산에 살아요.",
    )


def test_a_quote_cannot_drive_the_terminal(suggest, say):
    say("I love jazz \x1b[2J")
    assert "\\x1b" in suggest().out


def test_accepting_all_leaves_the_questions(suggest, say):
    say("I love olives."), say("I hate olives."), say("I love jazz.")
    assert len(listed(suggest)) == 3
    assert len(suggest("accept", "--all").out.splitlines()) == 2
    [question] = listed(suggest)
    assert question["question"] in suggest().out
    assert suggest("dismiss", question["id"]).out == "Dismissed 1.\n"
    assert listed(suggest) == []


def test_editing_and_wrong_ids(suggest, say):
    say("I love jazz.")
    [found] = listed(suggest)
    suggest("accept", status=2)
    assert "nope" in suggest("accept", found["id"], "nope", status=1).err
    assert (
        json.loads(suggest("accept", found["id"], "--text", "Likes bebop", "--json").out)["text"]
        == "Likes bebop"
    )


def test_setting_a_model_warns_of_another_computer(suggest):
    assert "No model" in suggest("model").out
    assert suggest("model", "localhost:11434", "tiny").err == ""
    assert "not this computer" in suggest("model", "https://models.example/v1", "big").err
    assert "No model" in suggest("model", "--off").out


def test_a_failing_model_still_shows_what_waits(suggest, say, start_stub):
    say("I love jazz.")
    suggest()
    stub = start_stub()
    stub.answer = lambda request: (503, {}, b"")
    suggest("model", stub.address, "tiny")
    say("I love opera.")
    printed = suggest(status=1)
    assert ("Likes jazz" in printed.out, printed.err.count("\n")) == (True, 1)
