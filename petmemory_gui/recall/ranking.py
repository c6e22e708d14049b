"""Scoring memories against a question. docs/recall.md describes the method."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from petmemory_gui.memory.phrase import Phrase
from petmemory_gui.memory.times import DAY
from petmemory_gui.memory.version import ASSISTANT, USER
from petmemory_gui.recall.corpus import Mask, Numbers
from petmemory_gui.recall.question import Question, Term, names
from petmemory_gui.recall.scene import Scene

Scores = NDArray[np.float64]
Span = tuple[int, int]

_SHORTLIST = 60
_FACT_SEATS = (1, 3, 5)  # the best facts rank no lower than these, counting from 0
_TOLD_WITHIN = 7 * DAY  # people speak of a day for a while after it
_TELLS_WHEN = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|last|next|since|recently|(?:week|month|year|weekend)s?|\w+day|"
    r"(?:19|20)\d\d)\b|어제|오늘|내일|지난|다음|작년|올해|내년|요일|주말|\d+[년월일시]",
    re.IGNORECASE,
)


class Index(Protocol):
    def matching(self, expression: str) -> Numbers: ...
    def openings(self, positions: Sequence[int]) -> list[str]: ...


@dataclass(frozen=True, slots=True)
class Weights:
    """A weight of 0 turns its method off, which is how the benchmark measures each."""

    partial: float = 0.4
    related: float = 0.5
    answer: float = 0.8  # a word of the turn before, where that turn asks something
    next_door: float = 0.5
    two_away: float = 0.4
    sitting: float = 0.5
    speaker: float = 1.0
    date: float = 1.0
    tells_when: float = 0.4
    substance: float = 0.3


@dataclass(frozen=True, slots=True)
class Ranked:
    position: int
    score: float
    reasons: tuple[Phrase, ...]


@dataclass(frozen=True, slots=True)
class _Match:
    """The memories that hold a term in one way, and what that is worth."""

    term: Term
    slots: Numbers
    worth: float
    is_exact: bool


def rank(
    question: Question, spans: Sequence[Span], scene: Scene, index: Index, limit: int, weights: Weights
) -> list[Ranked]:
    """Best first. `spans` are the question's periods. A smaller limit gives the start of the same list."""
    return _Ranking(question, spans, scene, index, weights).best(limit) if scene.size and limit else []


class _Ranking:
    def __init__(
        self, question: Question, spans: Sequence[Span], scene: Scene, index: Index, weights: Weights
    ) -> None:
        self._question, self._spans, self._scene, self._index, self._weights = (
            question,
            spans,
            scene,
            index,
            weights,
        )
        self._named = self._named_speakers()
        self._is_personal = question.about_self or bool(self._named)
        self._terms = [term for term in question.terms if term not in self._named]
        if not self._terms and not spans:  # "Who is Ann?"
            self._terms = list(self._named)
        self._matches = self._relevant([match for term in self._terms for match in self._find(term)])

    def best(self, limit: int) -> list[Ranked]:
        scene = self._scene
        slots, scores = self._scored()
        facts = np.flatnonzero(scene.is_fact[slots])
        seated = facts[self._order(slots[facts], scores[facts], len(_FACT_SEATS))]
        kept = self._order(slots, scores, max(limit, _SHORTLIST))
        if self._question.asks_when:
            shortlist = kept[:_SHORTLIST]
            texts = self._index.openings(scene.position[slots[shortlist]].tolist())
            tells = np.array([bool(_TELLS_WHEN.search(text)) for text in texts], np.bool_)
            scores[shortlist[tells]] *= 1 + self._weights.tells_when
        others = np.sort(scores[np.setdiff1d(kept, seated)])[::-1]
        for number, (fact, seat) in enumerate(zip(seated, _FACT_SEATS, strict=False)):
            if seat - number < len(others):
                scores[fact] = max(scores[fact], others[seat - number] + 0.001 / seat)
        kept = np.union1d(kept, seated)
        kept = kept[self._order(slots[kept], scores[kept], limit)]
        return [
            Ranked(int(scene.position[slot]), round(float(score), 6), reasons)
            for slot, score, reasons in zip(
                slots[kept], scores[kept], self._reasons(slots[kept]), strict=True
            )
        ]

    def _named_speakers(self) -> dict[Term, list[int]]:
        named: dict[Term, list[int]] = {}
        for term in self._question.terms:
            for code, speaker in enumerate(self._scene.corpus.speakers):
                is_name = speaker is not None and speaker not in (USER, ASSISTANT) and names(term, speaker)
                if is_name and (self._scene.speaker == code).any():
                    named.setdefault(term, []).append(code)
        return named

    def _find(self, term: Term) -> list[_Match]:
        scene, weights = self._scene, self._weights
        exact = scene.slots(self._index.matching(term.exact))
        rarity = scene.rarity(len(exact))
        matches = [_Match(term, exact, rarity, is_exact=True)]
        for expression, weight in ((term.partial, weights.partial), (term.related, weights.related)):
            if expression and weight:
                slots = scene.slots(self._index.matching(expression))
                matches.append(_Match(term, slots, weight * min(rarity, scene.rarity(len(slots))), False))
        return [match for match in matches if len(match.slots)]

    def _relevant(self, matches: list[_Match]) -> list[_Match]:
        """A question about the world, such as "how long do whales live?", needs more than a vague word."""
        found = {match.term for match in matches}
        if self._is_personal or len(found) == len(self._terms):
            return matches
        return matches if any(match.is_exact and not match.term.is_vague for match in matches) else []

    def _scored(self) -> tuple[Numbers, Scores]:
        """Every slot that has any claim, and its score."""
        scene, weights = self._scene, self._weights
        total = np.zeros(scene.size)
        by_sitting = np.zeros(int(scene.sitting[-1]) + 1)
        for term in self._terms:
            near, anywhere = np.zeros(scene.size), np.zeros(len(by_sitting))
            for match in self._matches:
                if match.term is term:
                    self._spread(match, near)
                    sittings = scene.sitting[match.slots]
                    anywhere[sittings] = np.maximum(anywhere[sittings], match.worth)
            total += near
            by_sitting += anywhere
        slots = np.flatnonzero((total > 0) | self._unworded_claims())
        scores = (total[slots] + weights.sitting * by_sitting[scene.sitting[slots]]) / (1 + weights.sitting)
        scores = scores / (scores.max(initial=0) or 1) + weights.date * self._dated(slots)
        is_fact = scene.is_fact[slots]
        length = scene.corpus.length[scene.position[slots]]
        # A longer turn tends to say more, until it is so long that it holds every word by chance.
        share = length / scene.mean_length
        substance = np.where(is_fact, 1 + 1 / (1 + length), 2 * np.sqrt(share / 2) / (1 + share / 2))
        scores = np.maximum(scores, 0.001) * (1 + weights.substance * substance)
        return slots, scores * (1 + weights.speaker * self._from_subject(slots))

    def _spread(self, match: _Match, near: Scores) -> None:
        """A word counts once for a turn: in full if it is there, and in part if it is close by."""
        scene, weights = self._scene, self._weights
        near[match.slots] = np.maximum(near[match.slots], match.worth)
        asks = scene.corpus.asks[scene.position[match.slots]]
        for step in (-2, -1, 1, 2):
            slots, exists = scene.beside(match.slots, step)
            share: Scores | float = weights.next_door if abs(step) == 1 else weights.two_away
            if step == 1:
                share = np.where(asks[exists], max(weights.answer, weights.next_door), share)
            near[slots] = np.maximum(near[slots], share * match.worth)

    def _unworded_claims(self) -> Mask:
        """What is asked for by its date, or as part of all that is known of the person."""
        claims = self._scene.is_fact & (self._question.asks_for_profile and not self._terms)
        if self._spans and (self._named or not self._terms or all(term.is_vague for term in self._terms)):
            for first, last in self._spans:
                claims |= (self._scene.time >= first) & (self._scene.time <= last)
        return claims

    def _dated(self, slots: Numbers) -> Scores:
        """1 for what was said, or held, in a period that the question names, and less for soon after."""
        scene, fit = self._scene, np.zeros(len(slots))
        for first, last in self._spans:
            time = scene.time[slots]
            held = (
                scene.is_fact[slots] & (time <= last) & (scene.corpus.valid_to[scene.position[slots]] > first)
            )
            soon_after = np.clip(1 - (time - last) / _TOLD_WITHIN, 0, 1)
            fit = np.maximum(fit, np.where(held, 1, soon_after * (time >= first)))
        return fit

    def _from_subject(self, slots: Numbers) -> Scores:
        """How far each memory comes from, or is about, the one whom the question asks about."""
        scene, question = self._scene, self._question
        by_speaker = np.zeros(len(scene.corpus.speakers))
        is_fact = scene.is_fact[slots]
        if not self._named:
            if question.about_self and not question.about_listener and USER in scene.corpus.speakers:
                by_speaker[scene.corpus.speakers.index(USER)] = 0.3
            return np.where(is_fact, 0.3, by_speaker[scene.speaker[slots]])
        about = np.zeros(len(slots))
        for number, (term, codes) in reversed(list(enumerate(self._named.items()))):
            by_speaker[codes] = 0.5 if number else 1  # the first one named is usually the subject
            if is_fact.any():
                about[is_fact & np.isin(slots, scene.slots(self._index.matching(term.exact)))] = 1
        return np.maximum(about, by_speaker[scene.speaker[slots]])

    def _order(self, slots: Numbers, scores: Scores, count: int) -> Numbers:
        """Indices of the best. Ties go to the later said, and then to the later written."""
        rounded = scores.round(6)
        contenders = np.arange(len(slots))
        if len(slots) > count:
            contenders = np.flatnonzero(rounded >= np.partition(rounded, -count)[-count])
        chosen = slots[contenders]
        order = np.lexsort((self._scene.position[chosen], self._scene.time[chosen], rounded[contenders]))
        return contenders[order[::-1][:count]]

    def _reasons(self, slots: Numbers) -> list[tuple[Phrase, ...]]:
        """They quote the question only, so that they can give away no other memory."""
        scene = self._scene
        held = [(match, np.isin(slots, match.slots, kind="table")) for match in self._matches]
        dated = self._dated(slots)
        named = {code for codes in self._named.values() for code in codes}
        explained = []
        for number, slot in enumerate(slots):
            exact = [match.term.word for match, holds in held if holds[number] and match.is_exact]
            loose = [
                match.term.word for match, holds in held if holds[number] and match.term.word not in exact
            ]
            reasons = []
            if exact:
                reasons.append(Phrase("Matches: {words}", words=", ".join(exact)))
            if loose:
                reasons.append(Phrase("Related to: {words}", words=", ".join(dict.fromkeys(loose))))
            if dated[number]:
                reasons.append(Phrase("From around the date asked about"))
            if not reasons:
                is_fact = scene.is_fact[slot]
                reasons.append(
                    Phrase("A fact about you") if is_fact else Phrase("Said next to a message that matches")
                )
            if scene.speaker[slot] in named:
                reasons.append(Phrase("Said by the person asked about"))
            explained.append(tuple(reasons))
        return explained
