"""Folds findings into suggestions, and works out what each would do to the facts."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from petmemory_gui.memory.gist import Gist, gist, implied_key
from petmemory_gui.memory.graph import PERSON
from petmemory_gui.memory.suggestion import Action, Finding, Suggestion
from petmemory_gui.memory.times import from_micros
from petmemory_gui.memory.version import Precision

# What can have only one value at a time: a companion's key, or its view of one thing.
_Slot = tuple[str | None, str]


@dataclass(frozen=True, slots=True)
class Said:
    """A finding as it is kept."""

    id: str
    message_id: str
    at: int
    precision: Precision
    companion: str | None
    finding: Finding
    is_dismissed: bool


@dataclass(frozen=True, slots=True)
class Held:
    """A value of a fact, as believed today."""

    memory_id: str
    companion: str | None
    key: str | None
    text: str
    start: int
    end: int | None
    topic: str | None


@dataclass(slots=True)
class Proposal:
    repeats: list[Said]  # oldest first
    action: Action = Action.NEW
    held: Held | None = None  # what it changes or ends, if that is a memory
    earlier: "Proposal | None" = None  # or else, if that is still a suggestion
    until: int | None = None  # when a fact already held takes over from it
    meaning: Gist = field(init=False)

    def __post_init__(self) -> None:
        self.meaning = gist(self.repeats[0].finding.text)

    def suggestion(self) -> Suggestion:
        first = self.repeats[0]
        found = first.finding
        replaces = self.held.text if self.held else self.earlier and self.earlier.repeats[0].finding.text
        return Suggestion(
            id=first.id,
            kind=found.kind,
            text=found.text,
            quote=found.quote,
            said_at=from_micros(first.at),
            key=found.key,
            topic=found.topic,
            companion=first.companion,
            action=self.action,
            message_ids=tuple(dict.fromkeys(said.message_id for said in self.repeats)),
            replaces=replaces or None,
            replaces_id=self.held.memory_id if self.held else None,
            by_model=found.by_model,
        )


class Review:
    """Takes findings in the order in which they were said."""

    def __init__(self, facts: Iterable[Held]) -> None:
        self._facts: defaultdict[_Slot, list[Held]] = defaultdict(list)
        self._latest: dict[_Slot, Proposal] = {}
        for fact in facts:
            for slot in _slots_of(fact):
                self._facts[slot].append(fact)

    def refresh(self, values: list[Held]) -> None:
        """Take in all of one fact's values, after it has been written to."""
        for slot in {slot for fact in values for slot in _slots_of(fact)}:
            others = [fact for fact in self._facts[slot] if fact.memory_id != values[0].memory_id]
            self._facts[slot] = others + [fact for fact in values if slot in _slots_of(fact)]

    def proposals(self, findings: list[Said]) -> list[Proposal]:
        """Oldest first, without what was dismissed or is already held."""
        dismissed = {(said.companion, gist(said.finding.text)) for said in findings if said.is_dismissed}
        made = []
        for said in sorted(findings, key=lambda said: said.at):
            proposal = Proposal([said])
            if (said.companion, proposal.meaning) in dismissed:
                continue
            slot = _slot(said)
            earlier = self._latest.get(slot)
            if (
                earlier
                and earlier.meaning == proposal.meaning
                and not self._held_between(slot, earlier, said)
            ):
                earlier.repeats.append(said)
            elif self.resolve(proposal, earlier):
                self._latest[slot] = proposal
                made.append(proposal)
        return made

    def resolve(self, proposal: Proposal, earlier: Proposal | None = None) -> bool:
        """Fills in what accepting it would do. False if the facts say so already."""
        said = proposal.repeats[0]
        found = said.finding
        about = gist(found.ends or found.text).about
        facts = self._bearing_on(said.companion, _slot(said)[1], about)
        standing = [
            fact for fact in facts if fact.start <= said.at and (fact.end is None or fact.end > said.at)
        ]
        held = max(standing, key=lambda fact: fact.start, default=None)
        if earlier and held and held.start > earlier.repeats[-1].at:
            earlier = None
        if found.ends is not None:
            return self._resolve_end(proposal, facts, held, earlier)
        later = min(
            (fact for fact in facts if fact.start > said.at), key=lambda fact: fact.start, default=None
        )
        if earlier is None and any(_says(fact, proposal) for fact in (*standing, later) if fact):
            return False
        proposal.until = later.start if later else None
        if earlier is None:
            proposal.held = held
        elif earlier.repeats[0].finding.ends is None:
            proposal.earlier = earlier
        if proposal.held or proposal.earlier:
            proposal.action = Action.CHANGE if found.is_change else Action.CONFLICT
        return True

    def _resolve_end(
        self, proposal: Proposal, facts: list[Held], held: Held | None, earlier: Proposal | None
    ) -> bool:
        said = proposal.repeats[0]

        def is_meant(text: str) -> bool:
            if not said.finding.ends:
                return True
            meant, other = gist(said.finding.ends), gist(text)
            return meant == other or other.about.startswith(f"{meant.about} ")

        if earlier and earlier.repeats[0].finding.ends is None and is_meant(earlier.repeats[0].finding.text):
            proposal.action, proposal.earlier = Action.END, earlier
        elif held and is_meant(held.text):
            proposal.action, proposal.held = Action.END, held
        else:
            # With nothing to end it is a fact of its own, unless the facts have moved on already.
            same = self._bearing_on(said.companion, proposal.meaning.about)
            return (
                not same
                and not held
                and not any(fact.end and fact.end <= said.at and is_meant(fact.text) for fact in facts)
            )
        return True

    def _held_between(self, slot: _Slot, earlier: Proposal, said: Said) -> bool:
        return any(earlier.repeats[-1].at < fact.start <= said.at for fact in self._bearing_on(*slot))

    def _bearing_on(self, companion: str | None, *matters: str) -> list[Held]:
        """The companion's own facts or, if it has none, those that belong to no companion."""
        for owner in (companion, None):
            if facts := [fact for matter in matters for fact in self._facts.get((owner, matter), ())]:
                return facts
        return []


def _says(fact: Held, proposal: Proposal) -> bool:
    """A value that is held more exactly, as in "Lives in Seoul, South Korea", says the same."""
    held, said = gist(fact.text), proposal.meaning
    has_key = proposal.repeats[0].finding.key is not None
    return held == said or (has_key and held.about.startswith(f"{said.about} "))


def _slot(said: Said) -> _Slot:
    found = said.finding
    return said.companion, f"key:{found.key}" if found.key else gist(found.ends or found.text).about


def _slots_of(fact: Held) -> list[_Slot]:
    meaning = gist(fact.text)
    key = fact.key or (implied_key(meaning) if fact.topic in (None, PERSON) else None)
    by_words = (fact.companion, meaning.about)
    return [by_words, (fact.companion, f"key:{key}")] if key else [by_words]
