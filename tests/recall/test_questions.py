"""Natural questions find the right memory, and unrelated ones find nothing."""

from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from petmemory_gui import Kind, MemoryStore, StoreError
from petmemory_gui.recall.periods import Period, find_periods

FACTS = {
    "Lives in Seoul": "home",
    "Sister Mina lives in Paris": None,
    "Has a peanut allergy": None,
    "Works as a nurse": None,
    "Has two children": None,
    "Bought a red bicycle": None,
    "Loves strawberries": None,
    "Likes coffee with oat milk": None,
    "Has a cat called Mochi": None,
    "Plays the cello": None,
    "Went on a road trip to Oslo": None,
    "Born on 3 March": None,
}
KOREAN_FACTS = [
    "서울에 산다",
    "땅콩 알레르기가 있다",
    "딸기케이크를 좋아한다",
    "매일 아침 커피를 마신다",
    "은행에 다닌다",
    "고양이 이름은 나비",
    "주말마다 수영을 배운다",
    "여동생은 부산에서 공부한다",
    "재즈를 자주 듣는다",
    "생일은 3월 3일",
    "차는 파란색이다",
    "살구잼을 만들었다",
    "김치 담그는 법을 안다",
]


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    with MemoryStore.open(tmp_path_factory.mktemp("known")) as store:
        with store.batch():
            for text, key in FACTS.items():
                store.remember(Kind.RELATIONSHIP, text, key=key, companion="en")
            for text in KOREAN_FACTS:
                store.remember(Kind.RELATIONSHIP, text, companion="ko")
            store.remember(Kind.PREFERENCE, "喜欢草莓蛋糕", companion="zh")
        yield store


def texts(found):
    return [version.text for version in found.versions]


@pytest.mark.parametrize(
    ("companion", "question", "answer"),
    [
        ("en", "where do I live?", "Lives in Seoul"),
        ("en", "Which country am I living in these days?", "Lives in Seoul"),
        ("en", "what's my address", "Lives in Seoul"),
        ("en", "where does my sister live?", "Sister Mina lives in Paris"),
        ("en", "who is Mina?", "Sister Mina lives in Paris"),
        ("en", "what am I allergic to?", "Has a peanut allergy"),
        ("en", "any allergies?", "Has a peanut allergy"),
        ("en", "what do I do for a living?", "Works as a nurse"),
        ("en", "what's my job?", "Works as a nurse"),
        ("en", "do I have kids?", "Has two children"),
        ("en", "what did I buy?", "Bought a red bicycle"),
        ("en", "STRAWBERRY", "Loves strawberries"),
        ("en", "what do I like to drink?", "Likes coffee with oat milk"),
        ("en", "what is my pet's name?", "Has a cat called Mochi"),
        ("en", "which instrument do I play?", "Plays the cello"),
        ("en", "my roadtrip", "Went on a road trip to Oslo"),
        ("en", "when is my birthday?", "Born on 3 March"),
        ("en", "나 어디 살아?", "Lives in Seoul"),
        ("ko", "나 어디 살아?", "서울에 산다"),
        ("ko", "내가 사는 곳이 어디지?", "서울에 산다"),
        ("ko", "저는 어디에 삽니까?", "서울에 산다"),
        ("ko", "우리 집이 어디야?", "서울에 산다"),
        ("ko", "where do I live?", "서울에 산다"),
        ("ko", "나 무슨 알러지 있어?", "땅콩 알레르기가 있다"),
        ("ko", "내가 뭘 좋아하지?", "딸기케이크를 좋아한다"),
        ("ko", "케이크", "딸기케이크를 좋아한다"),
        ("ko", "나 뭐 마셔?", "매일 아침 커피를 마신다"),
        ("ko", "뭘 마셨더라", "매일 아침 커피를 마신다"),
        ("ko", "나 어디 다녀?", "은행에 다닌다"),
        ("ko", "내 직장이 어디였지?", "은행에 다닌다"),
        ("ko", "우리 고양이의 이름이 뭐였지?", "고양이 이름은 나비"),
        ("ko", "내가 뭘 배웠지?", "주말마다 수영을 배운다"),
        ("ko", "동생한테서 연락 왔어", "여동생은 부산에서 공부한다"),
        ("ko", "나 무슨 음악 들어?", "재즈를 자주 듣는다"),
        ("ko", "내 생일이 언제야?", "생일은 3월 3일"),
        ("ko", "내 차가 뭐야?", "차는 파란색이다"),
        ("ko", "내가 뭘 만든다고 했지?", "살구잼을 만들었다"),
        ("zh", "我喜欢什么蛋糕?", "喜欢草莓蛋糕"),
    ],
)
def test_a_natural_question_finds_its_fact_first(known, companion, question, answer):
    found = known.recall(question, companion=companion)
    assert texts(found)[:1] == [answer]
    assert all(hit.reason for hit in found.hits)


@pytest.mark.parametrize(
    "question",
    [
        "What is the capital of Mongolia?",
        "How long do whales live?",
        "Tell me what the weather is like on Mars",
        "how do I make gold?",
        "quantum chromodynamics",
        "what is it?",
        "양자역학이 뭐야?",
        "코끼리는 어디 살아?",
        "사과 가격은 얼마야?",
        "오늘 환율 알려줘",
        "파이썬으로 정렬하는 법",
        "",
        "?!",
        'AND "NEAR( * -',
    ],
)
def test_an_unrelated_question_finds_nothing(known, question):
    assert texts(known.recall(question)) == []


def test_one_syllable_is_not_found_inside_another_word(known):
    assert "살구잼을 만들었다" not in texts(known.recall("나 어디 살아?"))


def test_asking_about_oneself_lists_facts(known):
    assert set(texts(known.recall("What do you know about me?", companion="en", limit=50))) == set(FACTS)


@given(st.text(max_size=40) | st.text(st.characters(min_codepoint=0xAC00, max_codepoint=0xD7A3), max_size=6))
def test_any_text_can_be_asked(known, question):
    assert len(known.recall(question, limit=3).hits) <= 3


def test_a_long_question_is_answered_and_an_absurd_one_refused(known):
    padding = " ".join(f"word{number}" for number in range(5_000))
    assert texts(known.recall(f"{padding} my cello")) == ["Plays the cello"]
    with pytest.raises(StoreError, match="longer than the limit"):
        known.recall("a" * 100_001)


@pytest.mark.parametrize(
    "options",
    [{"limit": -1}, {"limit": "3"}, {"kind": "dreams"}, {"known_at": datetime(2024, 1, 1)}],  # noqa: DTZ001
)
def test_bad_arguments_are_refused(known, options):
    with pytest.raises(StoreError, match=next(iter(options))):
        known.recall("cello", **options)


def test_a_word_matched_by_chance_in_a_large_store_is_not_a_hit(store):
    with store.batch():
        for number in range(250):
            store.add_message(f"note{number} {'good point' if number % 25 == 0 else 'chatter'}")
    assert texts(store.recall("What is the boiling point of tungsten?")) == []
    assert len(store.recall("What was the point?").hits) == 10


@pytest.mark.parametrize("question", ["what do I like to drink?", "do I drink coffee?"])
def test_a_standing_fact_does_not_drown_under_chatter(store, clock, question):
    fact = store.remember(Kind.PREFERENCE, "Prefers coffee", valid_from=clock.now - timedelta(days=900))
    with store.batch():
        for number in range(200):
            store.add_message(
                f"I like a drink of coffee with Ann on Friday {number}", conversation=f"c{number // 9}"
            )
    assert fact in store.recall(question, limit=2).versions


@pytest.mark.parametrize(
    ("fact", "chatter", "question"),
    [
        ("Lives in Seoul", "Rain tomorrow", "will it rain tomorrow where I live?"),
        ("서울에 산다", "내일 비 온대", "내가 사는 곳에 내일 비 올까?"),
    ],
)
def test_a_fact_mentioned_in_passing_comes_along(store, fact, chatter, question):
    home = store.remember(Kind.RELATIONSHIP, fact)
    with store.batch():
        for _ in range(30):
            store.add_message(chatter, conversation="c")
    assert home in store.recall(question, limit=2).versions


def test_the_answer_to_a_question_comes_with_it_but_not_across_a_long_silence(store, clock):
    store.add_message("Where was the wedding?", speaker="assistant", conversation="c")
    store.add_message("By the sea.", conversation="c")
    clock.advance(days=2)
    store.add_message("Good morning", conversation="c")
    found = store.recall("wedding")
    reasons = {hit.version.text: hit.reason for hit in found.hits}
    assert reasons == {
        "Where was the wedding?": "Matches: wedding",
        "By the sea.": "Said next to a message that matches",
    }


@pytest.mark.parametrize(
    ("ann", "bob", "question"),
    [("Ann", "Bob", "What did Ann paint?"), ("김민수", "지영", "민수는 뭘 paint?")],
)
def test_the_named_speaker_comes_first(store, ann, bob, question):
    hers = store.add_message("I painted a lake", speaker=ann)
    store.add_message("I painted a barn", speaker=bob)
    assert store.recall(question).versions[0] == hers


def test_a_date_in_the_question(store, clock):
    def say(text, **ago):
        return store.add_message(text, said_at=clock.now - timedelta(**ago))

    march, yesterday, _ = (
        say("We ate noodles", days=80),
        say("Saw a heron", days=1),
        say("We ate rice", days=20),
    )
    assert store.recall("what did we eat in March?").versions[0] == march
    assert store.recall("what did I do yesterday?").versions == [yesterday]
    assert store.recall("어제 뭐 했지?").versions == [yesterday]


def test_an_ended_fact_answers_only_a_question_about_its_time(store):
    store.remember(
        Kind.RELATIONSHIP, "Lives in Paris", key="home", valid_from=datetime(2020, 1, 1, tzinfo=UTC)
    )
    store.remember(
        Kind.RELATIONSHIP, "Lives in Seoul", key="home", valid_from=datetime(2024, 1, 1, tzinfo=UTC)
    )
    assert texts(store.recall("where do I live?")) == ["Lives in Seoul"]
    assert texts(store.recall("where did I live in 2022?"))[0] == "Lives in Paris"
    assert texts(store.recall("where do I live?", valid_at=datetime(2022, 1, 1, tzinfo=UTC))) == [
        "Lives in Paris"
    ]


@pytest.mark.parametrize(
    ("said", "first", "last"),
    [
        ("on 8 may, 2023", "2023-05-08", "2023-05-08"),
        ("october 13th", "2025-10-13", "2025-10-13"),
        ("feb 2024", "2024-02-01", "2024-02-29"),
        ("2023-05-08", "2023-05-08", "2023-05-08"),
        ("last week", "2026-05-25", "2026-05-31"),
        ("the last week before 3 june 2020", "2020-06-03", "2020-06-03"),
        ("six months ago", "2025-12-01", "2025-12-31"),
        ("2023년 5월 8일에", "2023-05-08", "2023-05-08"),
        ("작년 3월에", "2025-03-01", "2025-03-31"),
        ("지난달에", "2026-05-01", "2026-05-31"),
        ("3일 전에", "2026-05-31", "2026-05-31"),
    ],
)
def test_periods(said, first, last):
    assert find_periods(said, date(2026, 6, 3))[0] == [
        Period(date.fromisoformat(first), date.fromisoformat(last))
    ]


@pytest.mark.parametrize("said", ["may i ask june", "31 february", "cyberpunk 2077", "올해충"])
def test_what_is_no_period(said):
    assert find_periods(said, date(2026, 6, 3)) == ([], said)
