"""A question as the things to look for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial

from petmemory_gui.recall import english, korean
from petmemory_gui.recall.periods import Period, find_periods
from petmemory_gui.recall.subjects import RELATED, VAGUE
from petmemory_gui.recall.tokens import CJK_RUN, fold, pairs, words

MAX_TERMS = 48
_LONGEST_WORD = 40
_HIRAGANA = re.compile("[\u3041-\u3096]+")
_ASKS_WHEN = re.compile(r"\bwhen\b|\bhow long\b|\b(?:what|which) (?:year|month|day|date|time)\b|언제|며칠")
_ASKS_ABOUT_SELF = re.compile(
    r"\babout (?:me|myself|the user)\b|\bwho am i\b|\b[나저]에 (?:대해|관해)|\b내가 누구"
)
# Phrases whose words mislead, and what they mean.
_IDIOMS = [
    (re.compile(pattern), meaning)
    for pattern, meaning in (
        (r"\bfor a living\b", "job"),
        (r"\b(?:for fun|(?:free|spare) time)\b", "hobby"),
        (r"\b(where (?:am i|are we|is \w+)|where do i come) from\b", r"\1 hometown"),
        (r"\b(would|d|looks?|feels?|sounds?) like\b", r"\1"),
        (r"\bwon['’]t\b", ""),
        (r"\b몇 ?살[가-힣]*", "나이"),
        (r"\b무슨 일을? ?[하해한합][가-힣]*", "직업"),
    )
]
_spelled = partial(re.compile(r"\s+").sub, " ")


@dataclass(frozen=True, slots=True)
class Term:
    """One word of the question. The expressions are queries for the search index."""

    word: str
    exact: str  # any form of the word
    partial: str | None = None  # a part of a compound
    related: str | None = None  # other words for the same subject
    is_vague: bool = False


@dataclass(frozen=True, slots=True)
class Question:
    terms: tuple[Term, ...]
    periods: tuple[Period, ...]
    about_self: bool  # says I or my
    about_listener: bool  # says you
    asks_when: bool
    asks_for_profile: bool  # "what do you know about me?"


def parse(text: str, today: date) -> Question:
    folded = _spelled(fold(text))
    periods, rest = find_periods(folded, today)
    for idiom, meaning in _IDIOMS:
        rest = idiom.sub(meaning, rest)
    said = list(dict.fromkeys(words(rest)))
    wanted = [piece for word in said for piece in _pieces(word)]
    if len(wanted) > MAX_TERMS:  # a long message tends to make its point first or last
        wanted = wanted[: MAX_TERMS // 2] + wanted[-MAX_TERMS // 2 :]
    terms = [
        _term(word) for word in dict.fromkeys(wanted) if len(word) > _LONGEST_WORD or not _is_stop_word(word)
    ]
    return Question(
        tuple(terms),
        tuple(periods),
        about_self=not (english.FIRST_PERSON | korean.FIRST_PERSON).isdisjoint(said),
        about_listener=not (english.SECOND_PERSON | korean.SECOND_PERSON).isdisjoint(said),
        asks_when=bool(_ASKS_WHEN.search(folded)),
        asks_for_profile=bool(_ASKS_ABOUT_SELF.search(folded)),
    )


def names(term: Term, speaker: str) -> bool:
    """Whether the term is the speaker's name or a word of it. Korean adds particles, and drops the surname."""
    for part in words(speaker):
        if term.word == part:
            return True
        if korean.is_hangul(part) and korean.is_hangul(term.word) and len(part) > 1:
            called = (part, part[1:]) if len(part) == 3 else (part,)
            if any(stem.text in called for stem in korean.stems(term.word)):
                return True
    return False


def _pieces(word: str) -> list[str]:
    if word in english.STOP_WORDS:
        return []
    if CJK_RUN.match(word) and not korean.is_hangul(word):
        # Chinese and Japanese show no word boundaries. Hiragana alone is mostly grammar.
        return [pair for pair in pairs(word) or [word] if not _HIRAGANA.fullmatch(pair) or pair == word]
    return [word[:_LONGEST_WORD] if korean.is_hangul(word) else word]


def _is_stop_word(word: str) -> bool:
    return korean.is_hangul(word) and korean.is_stop_word(word)


def _term(word: str) -> Term:
    parts: list[str] = []
    if korean.is_hangul(word):
        stems = korean.stems(word)
        entries = [f"{stem.text}-" if stem.is_verb else stem.text for stem in stems]
        exact = _any_of(entries)
        # Spacing varies: 딸기케이크 is also written 딸기 케이크.
        noun = min((stem.text for stem in stems if not stem.is_verb), key=len)
        parts = [noun[:2], noun[-2:]] if len(noun) > 3 else []
    else:
        entries = [*english.bases(word), *english.forms(word)]
        exact = _any_of(english.forms(word))
    related = [other for entry in entries for other in RELATED.get(entry, ())]
    return Term(
        word,
        exact,
        partial=_any_of(parts) if parts else None,
        related=_any_of(related) if related else None,
        is_vague=not VAGUE.isdisjoint(entries),
    )


def _any_of(entries: Iterable[str]) -> str:
    return " OR ".join(dict.fromkeys(map(_expression, entries)))


def _expression(entry: str) -> str:
    stem = korean.Stem(entry.removesuffix("-"), is_verb=entry.endswith("-"))
    if not korean.is_hangul(stem.text):
        return f'{{body labels}}: "{entry}"' + ("*" if len(entry) == 1 and CJK_RUN.match(entry) else "")
    spellings = korean.spellings(stem)
    if len(stem.text) > 1:
        return f"{{body labels}}: ({_phrases(spellings)})"
    # One syllable counts only at the start of a word: 집에, but not 고집에.
    heads = _phrases(sorted({spelling[0] for spelling in spellings}))
    return f'(heads: ({heads}) AND body: ({_phrases(spellings)})) OR labels: "{stem.text}"'


def _phrases(spellings: Sequence[str]) -> str:
    return " OR ".join('"{}"'.format(" ".join(pairs(spelling) or [spelling])) for spelling in spellings)
