"""Splits an English sentence into the clauses that it asserts, and reads each."""

import re
from collections.abc import Iterator

from petmemory_gui.learning import english_life, english_people, english_tastes
from petmemory_gui.learning import english_words as known
from petmemory_gui.learning.english_cues import might_state_english
from petmemory_gui.learning.grammar import Clause, any_of
from petmemory_gui.memory.suggestion import Finding

_SPELLED_OUT = {
    "i'm": "I am", "im": "I am", "i've": "I have", "ive": "I have", "i'd": "I would", "i'll": "I will",
    "we're": "we are", "we've": "we have", "don't": "do not", "dont": "do not", "can't": "cannot",
    "cant": "cannot", "luv": "love", "rly": "really",
}  # fmt: skip
_CONTRACTION = re.compile(rf"\b(?:{'|'.join(_SPELLED_OUT)})\b", re.IGNORECASE)
_ASKS = (
    r"(?:(?:can|could|would|will|should|do|does|did|is|are|am|have) (?:you|i|we|there|it|that)|what|which"
    r"|how|where|why|who|any)\b"
)
_OWN_VERB = (
    r"(?:love|like|hate|dislike|enjoy|prefer|live|work|have (?:a|an|two|three)|am|do not|cannot|moved)\b"
)
_JOINT = re.compile(
    rf"\s*(?:[;:(]\s|\s[-–—]+\s|[—–]|\.\.\.|, (?=(?:I|my|we|please|call me|you can)\b|{_ASKS})|,?"
    rf" (?:but|because|although|though|so(?! much| many| into)|(?:and|since|as|plus|cause|cuz)"
    rf"(?= (?:I|my|we|you|please|call|everyone)\b))\s|,? and (?={_OWN_VERB}))",
    re.IGNORECASE,
)
_UNREAL = re.compile(
    r"\b(?:for example|for instance|e\.g|if|unless|suppose|supposing|imagine|assuming|assume|pretend|wish"
    r"|whether|let's say|maybe|perhaps|said|says|(?<!have to )(?<!must )say|(?<!be )told|tells|thinks?"
    r"|thought|claims?|wrote|asked|dreamt|dreamed|lied|someday|one day|hopefully)\b",
    re.IGNORECASE,
)
_HEDGED = re.compile(
    r"\b(?:I guess|I suppose|or not|not really|not sure|in (?:minecraft|the game|the sims))\W*$",
    re.IGNORECASE,
)
_WHEN = (
    r"(?:last|this|earlier this) (?:week|month|year|weekend|spring|summer|autumn|fall|winter)|in"
    r" (?:19|20)\d\d|(?:a few|a couple of|\w+) (?:day|week|month|year)s? ago"
)
_FILLER = re.compile(
    rf"(?:(?:{any_of(known.OPENERS)}|{_WHEN}|haha\w*|hm+|um+|as(?= I\b))\b(?: that\b)?|\W+)+", re.IGNORECASE
)
_ADVERB = re.compile(
    r"\b(I|we|am|are|is|have|has|not|been)"
    rf"(?: (?:{any_of(known.EMPHASIS)}|do(?= (?:love|like|enjoy|have)\b)))+(?= )",
    re.IGNORECASE,
)
_NEW = re.compile(r"\b(?:now|these days|nowadays|lately|recently|instead|going forward)\b", re.IGNORECASE)
_OVER = re.compile(r" ?\b(?:any ?more|any longer)\b", re.IGNORECASE)
_PASSING = re.compile(
    r"\b(?:today|tonight|tomorrow|for now|this (?:morning|afternoon|evening|week|weekend|time)|so far"
    r"|for this)\b",
    re.IGNORECASE,
)
# Other ways of saying what the rules read.
_RESTATED = tuple(
    (re.compile(pattern, re.IGNORECASE), restated)
    for pattern, restated in (
        (r"\b(?:my \w+ and I|me and my \w+)(?= (?:\w+ )?(?:live|moved|have|adopted|got|are living)\b)", "we"),
        (
            r"^(?=(?:not )?a (?:big |huge )?fan of|(?:currently )?(?:living|based) in \w+(?: \w+)?\W*$)",
            "I am ",
        ),
        (r"^(?=(?:just|recently|finally) (?:moved to|adopted a))", "I "),
        (r"\breally, really\b", "really"),
        (r"^([\w -]+?) is something I ((?:\w+ )?(?:love|enjoy|like|hate))\W*$", r"I \2 \1"),
        (r"^(?:one |some)thing I ((?:\w+ )?(?:love|enjoy|like|hate|cannot stand)) is ", r"I \1 "),
        (r"I would (?:prefer|like|love) (?:it )?if you (?:called|call|would call) me", "call me"),
    )
)


def read_english(sentence: str) -> Iterator[Finding]:
    if not might_state_english(sentence):
        return
    for clause in _clauses(sentence):
        yield from (
            english_tastes.RULES.read(clause)
            or english_life.RULES.read(clause)
            or english_people.RULES.read(clause)
        )


def _clauses(sentence: str) -> Iterator[Clause]:
    text = " ".join(re.sub(r'["“”*]', "", sentence.replace("’", "'")).split())
    is_uncased = text.islower()
    text = _CONTRACTION.sub(lambda found: _SPELLED_OUT[found[0].lower()], text)
    if _HEDGED.search(text):
        return
    for pattern, restated in _RESTATED:
        text = pattern.sub(restated, text)
    parts = [part for part in _JOINT.split(text.lower() if is_uncased else text) if part]
    if "?" in text[-3:]:
        parts = _before_the_question(parts)
    said_by_self = False
    for number, part in enumerate(parts):
        filler = _FILLER.match(part)
        bare = part[filler.end() :] if filler else part
        if (
            said_by_self
            and re.match(_OWN_VERB, bare)
            and not re.match("(?:do not|like) (?:call|a|an|the)", bare)
        ):
            bare = f"{'i' if is_uncased else 'I'} {bare}"
        if _UNREAL.search(bare):
            return
        said_by_self = bare[:2] in ("I ", "i ") and not re.match(r"\w+ \w+ the \S+$", bare)
        bare, overs = _OVER.subn("", _ADVERB.sub(r"\1", bare))
        is_over = bool(overs) or "no longer" in bare
        if "used to" in bare:
            is_over = any(
                re.match(r"(?:I do )?not (?:any ?more|now)|no longer", later, re.IGNORECASE)
                for later in parts[number + 1 :]
            )
        bare = re.sub(r"\b(am|are) no longer", r"\1 not", bare).replace("no longer", "do not")
        yield Clause(
            re.sub(r"[^\w)+#]+$", "", bare), bool(_NEW.search(part)), is_over, bool(_PASSING.search(part))
        )


def _before_the_question(parts: list[str]) -> list[str]:
    """There is a statement in "I am vegan, what can I cook?", and none in "I am vegan?"."""
    if re.match(r"(?:can|could|would) you (?:please |just )?call me", parts[-1], re.IGNORECASE):
        return parts
    for number, part in enumerate(parts):
        if re.match(_ASKS, part, re.IGNORECASE):
            return parts[:number]
    return []
