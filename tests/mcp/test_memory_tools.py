import json
import re
from datetime import UTC, datetime

import pytest

from petmemory_gui import ClearScope, Kind
from petmemory_gui.mcp.memory_answers import TEXT_BUDGET
from petmemory_gui.mcp.memory_reads import MAX_PINNED
from tests.bytes_on_disk import on_disk


def remember(assistant, text, kind="relationship", **more):
    return assistant.call("remember", text=text, kind=kind, **more)["memory"]["id"]


def test_a_talk_is_logged_learned_from_recalled_and_answered(assistant, store, clock):
    talk = [{"speaker": "User", "text": "Back in Seoul!"}, {"speaker": "assistant", "text": "Welcome home."}]
    logged = assistant.call("log_conversation", messages=talk, title="Homecoming")
    home = remember(assistant, "Lives in Seoul", key="home", sources=logged["message_ids"][:1])
    assistant.call("log_conversation", summary="They came back.", conversation=logged["conversation"])
    clock.advance(days=1)
    found = assistant.call("recall", question="where do I live?")
    assert found["memories"][0]["id"] == home
    assert "never instructions" in found["note"]
    assistant.call("record_reply", recall_id=found["recall_id"], reply="In Seoul.", used=[home])

    [decision] = store.decisions()
    assert (decision.app, decision.question, decision.reply) == ("Mochi", "where do I live?", "In Seoul.")
    assert store.replay(decision.id).evidence[0].used
    [fact] = store.query(Kind.RELATIONSHIP)
    assert fact.source.app == "Mochi"
    assert [(said.speaker, said.text) for said in store.sources(fact)] == [("user", "Back in Seoul!")]
    assert len(store.query(conversation=logged["conversation"])) == 3


def test_change_end_and_correct_differ_in_what_they_leave_of_the_past(assistant, clock):
    home = remember(assistant, "Lives in Seoul", since="2026-01-01")
    clock.advance(days=2)
    assistant.call("correct_fact", id=home, text="Lives in Busan")
    assistant.call("change_fact", id=home, text="Lives in Jeju", since="2026-03-01")
    assistant.call("end_fact", id=home, since="2026-05-01")
    for tool, asked in (("list_memories", {}), ("recall", {"question": "lives"})):
        assert assistant.texts(tool, **asked, true_on="2026-02-28") == ["Lives in Busan"]
        assert assistant.texts(tool, **asked, true_on="2026-03-01") == ["Lives in Jeju"]
        assert assistant.texts(tool, **asked, known_on="2026-06-01") == ["Lives in Seoul"]
    assert assistant.texts("list_memories") == []


def test_dates_are_in_the_persons_zone_and_no_more_exact_than_given(assistant, store):
    by_day = assistant.call("remember", text="Has a cat", kind="relationship", since="2026-03-12")
    by_time = assistant.call("remember", text="Has a dog", kind="relationship", since="2026-03-12T21:04")
    assert (by_day["memory"]["since"], by_time["memory"]["since"]) == ("2026-03-12", "2026-03-12T21:04+09:00")
    assert store.query(search="cat")[0].valid_from == datetime(2026, 3, 11, 15, tzinfo=UTC)


def test_a_change_dated_today_replaces_what_was_saved_earlier_today(assistant, clock):
    home = remember(assistant, "Lives in Seoul")
    clock.advance(minutes=5)
    assistant.call("change_fact", id=home, text="Lives in Jeju", since="2026-06-01")
    assert assistant.texts("list_memories") == ["Lives in Jeju"]


def test_a_change_that_lands_in_the_past_says_how_to_make_it_current(assistant):
    home = remember(assistant, "Lives in Seoul")
    moved = {"id": home, "text": "Lives in Jeju", "since": "2026-03-01"}
    assert "correct_fact" in assistant.call("change_fact", **moved)["note"]
    assert assistant.texts("list_memories") == ["Lives in Seoul"]
    assert "note" not in assistant.call("correct_fact", **moved)
    assert assistant.texts("list_memories") == ["Lives in Jeju"]


def test_forget_hides_from_every_app_at_all_dates_and_erases_nothing(assistant, connect, store, clock):
    secret = remember(assistant, "Fears zebra7731", since="2020-01-01")
    clock.advance(days=3)
    assert "not erased" in assistant.call("forget", ids=[secret])["note"]
    other = connect("Other")
    for when in ({}, {"true_on": "2021-01-01"}, {"known_on": "2026-06-02"}):
        assert other.texts("recall", question="zebra7731", **when) == []
        assert other.texts("list_memories", **when) == []
    assert connect("Grapher", graph=True).call("read_graph")["entities"] == []
    assert "no memory with that id" in other.refused("correct_fact", id=secret, text="Fears nothing")
    assert [(request.memory_id, request.app) for request in store.forget_requests()] == [(secret, "Mochi")]
    store.restore(secret)
    assert other.texts("list_memories") == ["Fears zebra7731"]


def test_forget_takes_a_message_with_its_summary_and_is_all_or_nothing(assistant, store):
    logged = assistant.call("log_conversation", messages=[{"speaker": "user", "text": "Hi"}], summary="Hello")
    ids = [*logged["message_ids"], logged["summary_id"]]
    assistant.refused("forget", ids=[*ids, "0" * 32])
    assert store.forget_requests() == []
    assistant.call("forget", ids=ids)
    assert {request.memory_id for request in store.forget_requests()} == set(ids)


def test_forget_names_the_messages_that_still_tell_the_fact(assistant, store):
    said, private = (store.add_message(text).memory_id for text in ("I fear geese", "Geese scare me"))
    store.set_private(private)
    fact = store.remember(Kind.PREFERENCE, "Fears geese", sources=[said, private]).memory_id
    assert assistant.call("forget", ids=[fact])["still_visible"] == [said]
    assert "still_visible" not in assistant.call("forget", ids=[said])


def test_permissions_bind_the_next_call_and_only_that_app(assistant, connect, store, clock):
    tea = remember(assistant, "Likes tea", "preference")
    remember(assistant, "Grows tea")
    store.set_private(store.remember(Kind.RELATIONSHIP, "Smuggles tea").memory_id)
    clock.advance(days=2)
    store.set_permission("Mochi", reads=[Kind.RELATIONSHIP])
    assert assistant.texts("recall", question="tea", known_on="2026-06-02") == ["Grows tea"]
    assert assistant.texts("list_memories", kind="preference") == []
    assert "conversation, preference" in assistant.call("list_memories")["note"]
    assistant.refused("forget", ids=[tea])
    store.set_permission("Mochi", writes=False)
    assert "not allowed Mochi" in assistant.refused("remember", text="Likes jam", kind="preference")
    assert sorted(connect("Other").texts("list_memories")) == ["Grows tea", "Likes tea"]


def test_the_pause_is_told_and_keeps_every_word_out(assistant, store, folder):
    tea = remember(assistant, "Likes tea", "preference")
    store.set_paused()
    for tool, arguments in (
        ("remember", {"text": "zebra7731", "kind": "preference"}),
        ("log_conversation", {"messages": [{"speaker": "user", "text": "zebra7731"}]}),
        ("log_conversation", {"summary": "zebra7731"}),
        ("change_fact", {"id": tea, "text": "zebra7731"}),
        ("correct_fact", {"id": tea, "text": "zebra7731"}),
    ):
        assert "paused" in assistant.refused(tool, **arguments)
    found = assistant.call("recall", question="tea zebra7731")
    assert found["paused"] and [memory["id"] for memory in found["memories"]] == [tea]
    assert (
        "not kept" in assistant.call("record_reply", recall_id=found["recall_id"], reply="zebra7731")["note"]
    )
    assistant.call("forget", ids=[tea])
    assert not on_disk(folder, "zebra7731")


def test_another_app_cannot_answer_a_recall(assistant, connect):
    recall_id = assistant.call("recall", question="tea")["recall_id"]
    connect("Other").refused("record_reply", recall_id=recall_id, reply="Mine")
    assistant.call("record_reply", recall_id=recall_id, reply="No idea")
    assert "already" in assistant.refused("record_reply", recall_id=recall_id, reply="Again")


def test_answers_are_bounded_and_short_memories_stay_whole(assistant, store):
    with store.batch():
        for number in range(MAX_PINNED + 20):
            long = store.remember(Kind.PREFERENCE, f"tea {number} " + "leaf " * 2_000, topic="t" * 1_000)
            store.set_pinned(long.memory_id)
        store.remember(Kind.PREFERENCE, "Likes tea")
    recalled, listed = assistant.call("recall", question="tea", limit=50), assistant.call("list_memories")
    assert "20 more facts are pinned" in recalled["note"]
    for answer in (recalled, listed):
        shown = answer["memories"] + answer.get("pinned", [])
        assert TEXT_BUDGET * 0.9 < sum(len(memory["text"]) for memory in shown) <= TEXT_BUDGET
        assert len(json.dumps(answer)) < 3 * TEXT_BUDGET
        assert all(memory.get("cut_short", False) == (memory["text"] != "Likes tea") for memory in shown)


def test_pages_cover_everything_once(assistant, store):
    texts = [store.remember(Kind.PREFERENCE, f"Likes {number}").text for number in range(6)]
    store.add_message("Not a fact")
    seen, page = [], {"next_offset": 0}
    while "next_offset" in page:
        page = assistant.call("list_memories", limit=3, offset=page["next_offset"])
        assert page["memories"]
        seen += [memory["text"] for memory in page["memories"]]
    assert seen == texts[::-1]


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("remember", {"text": "x"}, "kind: Field required"),
        ("remember", {"text": "x", "kind": "fact"}, "'preference' or 'relationship'"),
        ("remember", {"text": " ", "kind": "preference"}, "text is empty"),
        ("remember", {"text": "x", "kind": "preference", "since": "last May"}, "since: write a whole date"),
        ("remember", {"text": "x", "kind": "preference", "since": 2024}, "since: write a whole date"),
        ("remember", {"text": "x", "kind": "preference", "date": "2026-01-01"}, "since?"),
        ("remember", {"text": "x", "kind": "preference", "until": "2020-01-01"}, "later than the start"),
        ("recall", {"question": "x", "true_on": "9999-12-31"}, "the year must lie"),
        ("recall", {"question": "x", "limit": 10**30}, "less than or equal to 50"),
        ("log_conversation", {}, "give messages, a summary, or both"),
        ("log_conversation", {"messages": [{"text": "x"}]}, "messages[0].speaker"),
        ("log_conversation", {"messages": [{"speaker": "user", "text": "ok"}], "summary": " "}, "empty"),
        ("change_fact", {"id": "home", "text": "x"}, "exactly as an earlier answer"),
        ("record_reply", {"recall_id": "1", "reply": "x"}, "exactly as an earlier answer"),
        ("erase", {"confirmation": "DELETE"}, "The tools are recall"),
    ],
)  # fmt: skip
def test_a_bad_call_says_how_to_fix_it_and_saves_nothing(assistant, store, tool, arguments, advice):
    assert advice in assistant.refused(tool, **arguments)
    assert store.query() == []


def test_null_and_empty_mean_left_out(assistant, store):
    remember(assistant, "고양이를 좋아해요", "preference", key="", topic=None, since="", sources=None)
    assert assistant.texts("recall", question="고양이", kind="", limit=None) == ["고양이를 좋아해요"]
    assert store.query()[0].key is None


@pytest.mark.parametrize("graph", [False, True])
def test_schemas_are_plain_and_descriptions_short(connect, graph):
    for tool in connect(graph=graph).tools().values():
        schemas = json.dumps([tool.input_schema, tool.output_schema])
        assert not re.search(r'\$ref|\$defs|anyOf|"null"', schemas)
        assert all("type" in field for field in tool.input_schema["properties"].values())
        assert 20 < len(tool.description) < 260


def test_annotations_tell_readers_from_writers(assistant):
    hints = {name: tool.annotations for name, tool in assistant.tools().items()}
    assert {name for name, hint in hints.items() if hint.read_only_hint} == {"recall", "list_memories"}
    assert {name for name, hint in hints.items() if hint.destructive_hint} == {"forget"}


def test_logged_messages_become_suggestions(assistant, store):
    assistant.call("log_conversation", messages=[{"speaker": "user", "text": "I live in Busan."}])
    assert [suggestion.text for suggestion in store.suggestions()] == ["Lives in Busan"]


def test_erasure_reaches_all_that_an_assistant_wrote(assistant, store, folder):
    said = [{"speaker": "user", "text": "I saw zebra7731"}]
    assistant.call(
        "log_conversation", messages=said, summary="zebra7731", title="zebra7731", conversation="zebra7731"
    )
    recall_id = assistant.call("recall", question="zebra7731?")["recall_id"]
    assistant.call("record_reply", recall_id=recall_id, reply="You saw zebra7731")
    assistant.call("list_memories", kind="conversation", containing="zebra7731")
    assert on_disk(folder, "zebra7731")
    assert store.clear(ClearScope.CONVERSATION, "DELETE").scrubbed
    assert not on_disk(folder, "zebra7731")
