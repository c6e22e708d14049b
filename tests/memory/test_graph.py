from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from petmemory_gui.memory.graph import PERSON, Entity, Graph, Relation, entity_facts, graph_of, relation_fact
from petmemory_gui.memory.sorting import kind_of
from petmemory_gui.memory.version import Kind

WORDS = st.text(min_size=1, max_size=6).filter(str.strip)
ENTITIES = st.builds(Entity, WORDS, WORDS, st.lists(WORDS, unique=True, max_size=3).map(tuple))


@given(
    st.lists(ENTITIES, unique_by=lambda e: e.name),
    st.lists(st.builds(Relation, WORDS, WORDS, WORDS), unique=True),
)
def test_a_graph_comes_back_from_its_facts(entities, relations):
    facts = [fact for entity in entities for fact in entity_facts(entity)] + list(
        map(relation_fact, relations)
    )
    assert graph_of(facts) == Graph(tuple(entities), tuple(relations))


@pytest.mark.parametrize(
    ("corrected", "expected"),
    [
        ("Mira works at Globex", Graph((), (Relation("Mira", "Globex", "works_at"),))),
        ("Mira left Acme", Graph((), (Relation("Mira", "Acme", "left"),))),
        ("Retired", Graph((Entity("Mira", "topic", ("Retired",)),), ())),
    ],
)
def test_the_persons_correction_outranks_the_stored_relation(corrected, expected):
    fact = relation_fact(Relation("Mira", "Acme", "works_at"))
    assert fact.text == "Mira works at Acme"
    assert graph_of([replace(fact, text=corrected)]) == expected


def test_a_fact_from_elsewhere_is_about_the_person():
    fact = SimpleNamespace(text="Runs", topic=None, detail=None)
    assert graph_of([fact]).entities == (Entity(PERSON, "person", ("Runs",)),)


@pytest.mark.parametrize(
    "text", ["Likes tea", "I don't like rain", "Favourite film: Up", "차를 좋아해요", "喜欢茶"]
)
def test_tastes_are_preferences(text):
    assert kind_of(text) is Kind.PREFERENCE


@pytest.mark.parametrize(
    "text", ["Lives in Porto", "Looks like her mother", "Is in love with Tom", "부산에 산다"]
)
def test_the_rest_is_known_about_the_person(text):
    assert kind_of(text) is Kind.RELATIONSHIP


def test_an_imported_allergy_is_filed_where_a_suggested_one_is():
    assert kind_of("Is allergic to shellfish") is kind_of("땅콩 알레르기가 있다") is Kind.PREFERENCE
