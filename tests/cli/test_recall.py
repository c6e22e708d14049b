from datetime import UTC, datetime

import pytest

from petmemory_gui import Kind
from tests.cli.test_commands import listed, run  # noqa: F401

# ruff: noqa: F811  `run` is a fixture


@pytest.fixture
def decision(store, clock):
    clock.now = datetime(2024, 3, 10, 12, tzinfo=UTC)
    home = store.remember(Kind.RELATIONSHIP, "Lives in Seoul\x1b[2J", key="home")
    store.set_pinned(store.remember(Kind.RELATIONSHIP, "땅콩 알레르기").memory_id)
    decision = store.record_decision(store.recall("where do I live?"), reply="In\nSeoul.", used=[home])
    clock.advance(days=30)
    store.correct(home.memory_id, "Lives in Busan")
    return decision


def test_recall(run, store, decision):
    hit, pin = listed(run("recall", "where do I live?", "--json"))
    assert (hit["text"], hit["why"], hit["pinned"]) == ("Lives in Busan", "Matches: live", False)
    assert (pin["text"], pin["score"], pin["pinned"]) == ("땅콩 알레르기", None, True)
    then = run("recall", "where do I live?", "--known-at", "2024-03-20")
    assert "Lives in Seoul\\x1b[2J" in then and "Matches: live" in then
    block = run("recall", "home", "--budget", "150")
    assert "땅콩" in block and "Busan" not in block and len(block) <= 151
    assert store.decisions() == [decision]


def test_decisions(run, decision):
    assert "where do I live? -> In\\nSeoul." in run("decisions")
    assert [found["id"] for found in listed(run("decisions", "--json", "--since", "2024-03-01"))] == [
        decision.id
    ]
    assert (
        run("decisions", "--json", "--app", "other")
        == run("decisions", "--json", "--until", "2024-03-01")
        == ""
    )


def test_replay(run, store, decision):
    printed = run("replay", decision.id)
    assert "used; since corrected to: Lives in Busan" in printed and "the same memories" in printed
    [played] = listed(run("replay", decision.id, "--json"))
    assert (played["agrees"], played["evidence"][0]["fate"]) == (True, "corrected")
    assert played["today"][0]["text"] == "Lives in Busan"
    store.erase([played["evidence"][0]["memory_id"]], "DELETE")
    printed = run("replay", decision.id)
    assert "(erased)" in printed and "Erased since: 1" in printed and "Seoul" not in printed
    assert "no decision" in run("replay", "nonsense", status=1)


def test_diff(run, decision):
    assert "Corrected: 1\n  Lives in Seoul\\x1b[2J -> Lives in Busan" in run("diff", "2024-03-20")
    changes = listed(run("diff", "2024-01-01", "2024-03-20", "--json"))
    assert [(change["change"], change["before"]) for change in changes] == [("learned", None)] * 2
    assert "later than" in run("diff", "2024-03-20", "2024-01-01", status=1)
