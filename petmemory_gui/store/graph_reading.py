"""Parts of the graph, chosen as the reference MCP memory server chooses them."""

from collections.abc import Callable
from dataclasses import dataclass

from petmemory_gui.memory.graph import PERSON, Entity, Graph, graph_of, part_of
from petmemory_gui.store.graph import GraphView, HeldFact

# What an entity's or a relation's punctuation and field names add to an answer, roughly.
_OVERHEAD = 20


@dataclass(frozen=True, slots=True)
class Excerpt:
    graph: Graph
    rows: tuple[int, ...]  # of the versions that it shows
    left_out: int  # facts that did not fit


def excerpt(view: GraphView, wanted: Callable[[Entity], bool] | None, budget: int) -> Excerpt:
    """The wanted entities, whole, with each relation that touches one; or with None, everything.

    Where that comes to more than `budget` characters, the newest facts that fit are kept.
    """
    facts = view.facts()
    places = view.entity_places(facts)
    if wanted is not None:
        names = {entity.name for entity in graph_of(facts).entities if wanted(entity)}
        facts = [fact for fact in facts if _touches(fact, names)]
    kept = _newest_within(facts, budget)
    graph = graph_of(kept)
    if places:
        for fact in kept:
            if (name := fact.topic or PERSON) not in places and not part_of(fact).relation:
                places[name] = fact.place
        graph = Graph(tuple(sorted(graph.entities, key=lambda entity: places[entity.name])), graph.relations)
    return Excerpt(graph, tuple(fact.row for fact in kept), len(facts) - len(kept))


def matching(query: str) -> Callable[[Entity], bool]:
    """The whole query, in any case, somewhere in a name, a type or an observation."""
    lowered = query.lower()
    return lambda entity: any(
        lowered in text.lower() for text in (entity.name, entity.entity_type, *entity.observations)
    )


def _touches(fact: HeldFact, names: set[str]) -> bool:
    if (fact.topic or PERSON) in names:
        return True
    # Reading a detail is slow, so it is spared where it cannot be a relation's.
    if fact.detail is None or '"relation"' not in fact.detail:
        return False
    relation = part_of(fact).relation
    return relation is not None and relation.target in names


def _newest_within(facts: list[HeldFact], budget: int) -> list[HeldFact]:
    kept = []
    for fact in reversed(facts):
        size = len(fact.text) + len(fact.topic or "") + len(fact.detail or "") + _OVERHEAD
        if size <= budget:
            budget -= size
            kept.append(fact)
    return kept[::-1]
