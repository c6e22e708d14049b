from datetime import timedelta
from types import SimpleNamespace

import pytest

from petmemory_gui import Kind


@pytest.fixture
def life(store, clock):
    """Three days of talk with two companions, and facts learned from it."""

    def say(text, days_ago, conversation, companion="Mochi"):
        said_at = clock.now - timedelta(days=days_ago)
        return store.add_message(text, said_at=said_at, conversation=conversation, companion=companion)

    old = say("My sister Zelphina lives in Lisbon", 40, "family")
    cake = say("I love quokkacake", 1, "food")
    tea = say("Tea with Zelphina today", 0, "tea", "Wobblesworth")
    since = clock.now - timedelta(days=100)
    return SimpleNamespace(
        old=old,
        cake=cake,
        tea=tea,
        likes=store.remember(
            Kind.PREFERENCE, "Loves quokkacake", sources=[cake.memory_id], companion="Mochi"
        ),
        home=store.remember(
            Kind.RELATIONSHIP, "Lives in Seoul", key="home", valid_from=since, companion="Mochi"
        ),
    )
