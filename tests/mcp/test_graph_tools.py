import json
import random
import time
from pathlib import Path

import anyio
import pytest

from petmemory_gui import Kind
from petmemory_gui.mcp import graph_tools
from petmemory_gui.mcp.graph_server import URI
from petmemory_gui.transfer.importing import run_import
from tests.mcp.wire import Wire, server_command

SAMPLES = Path(__file__).parents[3] / "shared/formats/samples/mcp-memory"
needs_samples = pytest.mark.skipif(not SAMPLES.exists(), reason="the reference server's samples are absent")


def entity(name, *observations, kind="person"):
    return {"name": name, "entityType": kind, "observations": list(observations)}


def relation(source, verb, target):
    return {"from": source, "to": target, "relationType": verb}


def shape(schema):
    """Without the wording, which is ours, and without what only closes an object."""
    if not isinstance(schema, dict):
        return schema
    ignored = ("description", "$schema", "additionalProperties")
    return {name: shape(part) for name, part in schema.items() if name not in ignored}


@needs_samples
def test_the_reference_servers_transcript_replays(folder):
    transcript = json.loads((SAMPLES / "generated-transcript.json").read_text(encoding="utf-8"))
    with Wire(server_command(folder, "--graph")) as server:
        assert server.greeting["serverInfo"]["name"] == "memory-server"
        assert server.greeting["capabilities"]["resources"]["subscribe"]
        for exchange in transcript[2:]:
            method, expected = exchange["request"]["method"], exchange["response"]["result"]
            got = server.request(method, exchange["request"]["params"])["result"]
            if method == "tools/list":
                for ours, theirs in zip(got["tools"], expected["tools"], strict=True):
                    for part in ("name", "title", "annotations", "inputSchema", "outputSchema"):
                        assert shape(ours[part]) == shape(theirs[part])
            elif method == "resources/list":
                assert list(map(shape, got["resources"])) == list(map(shape, expected["resources"]))
            elif "Input validation error" in str(expected):
                assert got["isError"] and "entities[0].entityType" in got["content"][0]["text"]
            else:
                assert {"isError": False} | got == {"isError": False} | _merged(expected)
    assert server.errors == b""


def _merged(result):
    """The reference keeps two entities of one name from one call. We read them back as one."""
    if "contents" in result:
        graph = _merge(json.loads(result["contents"][0]["text"]))
        return {"contents": [result["contents"][0] | {"text": _indented(graph)}]}
    if set(result.get("structuredContent", ())) != {"entities", "relations"}:
        return result
    graph = _merge(result["structuredContent"])
    return {"content": [{"type": "text", "text": _indented(graph)}], "structuredContent": graph}


def _merge(graph):
    merged = {}
    for item in graph["entities"]:
        merged.setdefault(item["name"], item | {"observations": []})["observations"] += item["observations"]
    return graph | {"entities": list(merged.values())}


def _indented(graph):
    return json.dumps(graph, indent=2, ensure_ascii=False)


@needs_samples
def test_an_imported_memory_file_reads_back_and_can_be_added_to(graph, db):
    file = SAMPLES / "generated-memory.jsonl"
    lines = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    expected = {"entities": [], "relations": []}
    for line in lines:
        expected["entities" if line.pop("type") == "entity" else "relations"].append(line)
    run_import(db, [file])
    assert graph.call("read_graph") == _merge(expected)
    assert graph.call("create_relations", relations=expected["relations"]) == {"relations": []}
    added = graph.call(
        "add_observations", observations=[{"entityName": "Mira", "contents": ["Vegetarian", "Tall"]}]
    )
    assert added["results"][0]["addedObservations"] == ["Tall"]


def test_graph_items_are_ordinary_facts_that_obey_the_person(graph, store):
    graph.call(
        "create_entities", entities=[entity("Mira", "Lives in Porto", "Loves tea", "Is shy", "Snores")]
    )
    graph.call("create_relations", relations=[relation("Mira", "works_at", "Acme")])
    facts = {version.text: version for version in store.query()}
    assert (facts["Loves tea"].kind, facts["Loves tea"].topic) == (Kind.PREFERENCE, "Mira")
    store.correct(facts["Lives in Porto"].memory_id, "Lives in Lisbon")
    store.change(facts["Mira works at Acme"].memory_id, "Mira works at Initech")
    store.set_private(facts["Is shy"].memory_id)
    store.erase([facts["Snores"].memory_id], "DELETE")
    store.remember(Kind.RELATIONSHIP, "Calls it Initech", topic="Initech")
    moved = [relation("Mira", "works_at", "Initech")]
    assert graph.call("open_nodes", names=["Mira"]) == {
        "entities": [entity("Mira", "Lives in Lisbon", "Loves tea")],
        "relations": moved,
    }
    assert graph.call("open_nodes", names=["Initech"])["relations"] == moved
    assert graph.call("search_nodes", query="shy")["entities"] == []
    store.set_permission("Grapher", reads=[Kind.RELATIONSHIP])
    assert graph.call("search_nodes", query="mira")["entities"] == [entity("Mira", "Lives in Lisbon")]


def test_facts_from_elsewhere_belong_to_the_default_user(graph, store):
    store.remember(Kind.PREFERENCE, "Likes tea")
    store.add_message("Messages are no part of the graph")
    assert graph.call("search_nodes", query="DEFAULT_")["entities"] == [entity("default_user", "Likes tea")]
    graph.call("create_entities", entities=[entity("default_user", "Has a cat", "Likes tea")])
    assert graph.call("read_graph")["entities"] == [entity("default_user", "Likes tea", "Has a cat")]
    assert len(store.query(search="tea")) == 1


def test_deletes_hide_until_the_person_decides(graph, store):
    graph.call("create_entities", entities=[entity("Mira", "Is shy"), entity("Tomas", "Brother")])
    graph.call("create_relations", relations=[relation("Mira", "knows", "Tomas")])
    before = graph.call("read_graph")
    graph.call("delete_entities", entityNames=["Tomas"])
    assert graph.call("read_graph") == {"entities": [entity("Mira", "Is shy")], "relations": []}
    assert [request.app for request in store.forget_requests()] == ["Grapher", "Grapher"]
    for request in store.forget_requests():
        store.restore(request.memory_id)
    assert graph.call("read_graph") == before


def test_an_entity_keeps_its_place_and_type_when_it_loses_its_observations(graph):
    graph.call("create_entities", entities=[entity("Pixel", "Grey", kind="pet"), entity("Mira", "Is shy")])
    graph.call("delete_observations", deletions=[{"entityName": "Pixel", "observations": ["Grey"]}])
    assert graph.call("read_graph")["entities"] == [entity("Pixel", kind="pet"), entity("Mira", "Is shy")]
    graph.call("delete_entities", entityNames=["Pixel"])
    graph.call("create_entities", entities=[entity("Pixel", "Grey")])
    assert graph.call("read_graph")["entities"] == [entity("Mira", "Is shy"), entity("Pixel", "Grey")]


def test_search_is_one_substring_of_a_name_type_or_observation(graph):
    chance = random.Random(6)

    def word():
        return "x" + "".join(chance.choices('aB%_"\\\n고İΣ Éik\u212a', k=3))

    entities = [entity(f"{word()}{number}", word(), kind=word()) for number in range(40)]
    graph.call("create_entities", entities=entities)
    for query in ["graph", "observation", "person", "", *(word()[1:3] for _ in range(40))]:
        assert graph.call("search_nodes", query=query)["entities"] == [
            item
            for item in entities
            if any(
                query.lower() in text.lower()
                for text in (item["name"], item["entityType"], *item["observations"])
            )
        ]


def test_a_pause_refuses_additions_but_not_deletes(graph, store):
    graph.call("create_entities", entities=[entity("Mira", "Is shy")])
    store.set_paused()
    assert "paused" in graph.refused("create_entities", entities=[entity("Tomas")])
    graph.call("delete_observations", deletions=[{"entityName": "Mira", "observations": ["Is shy"]}])
    assert graph.call("read_graph")["entities"] == []


def test_an_app_that_may_not_write_cannot_delete(graph, store):
    graph.call("create_entities", entities=[entity("Mira", "Is shy", "Is tall")])
    store.set_permission("Grapher", writes=False)
    assert "not allowed" in graph.refused("delete_entities", entityNames=["Mira"])
    assert store.forget_requests() == []


def test_blanks_and_repeats(graph, store):
    assert "entities[1].name" in graph.refused("create_entities", entities=[entity("Mira"), entity(" ")])
    assert store.query() == []
    graph.call("create_entities", entities=[entity("Mira", "", "A", "A"), entity("Mira", "B", kind="robot")])
    assert graph.call("read_graph")["entities"] == [entity("Mira", "A", "B")]


def test_a_graph_too_large_to_send_says_what_was_left_out(graph, monkeypatch):
    monkeypatch.setattr(graph_tools, "ANSWER_BUDGET", 1_000)
    graph.call("create_entities", entities=[entity("Mira", "a" * 600, "b" * 600, "c" * 5_000)])
    result = graph.portal.call(graph.client.call_tool, "read_graph", {})
    assert result.structured_content["entities"] == [entity("Mira", "b" * 600)]
    assert result.content[1].text.startswith("2 older or longer facts")


def test_a_subscriber_hears_of_the_persons_change_but_not_of_its_own_reads(folder, store):
    with Wire(server_command(folder, "--graph")) as server:
        server.request("resources/subscribe", {"uri": URI})
        store.remember(Kind.PREFERENCE, "Likes tea")
        server.read()
        assert "Likes tea" in server.request("resources/read", {"uri": URI})["result"]["contents"][0]["text"]
        time.sleep(0.6)  # two looks at the store
        assert "error" in server.request("resources/read", {"uri": "memory://other"})
        assert [(note["method"], note["params"]) for note in server.notifications] == [
            ("notifications/resources/updated", {"uri": URI})
        ]


def test_a_listener_on_the_newer_protocol_hears_too(graph):
    async def listen():
        async with graph.client.listen(resource_subscriptions=[URI]) as events:
            await graph.client.call_tool("create_entities", {"entities": [entity("Mira")]})
            with anyio.fail_after(60):
                return await anext(aiter(events))

    assert graph.portal.call(listen).uri == URI
