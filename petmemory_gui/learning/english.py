"""Splits an English sentence into the clauses that it asserts, and reads each."""

import re
from collections.abc import Iterator

from petmemory_gui.learning import english_life, english_people, english_tastes
from petmemory_gui.learning.grammar import Clause
from petmemory_gui.memory.suggestion import Finding

_SPELLED_OUT = {
    "i'm": "I am", "im": "I am", "i've": "I have", "ive": "I have", "i'd": "I would", "i'll": "I will",
    "we're": "we are", "we've": "we have", "don't": "do not", "dont": "do not", "can't": "cannot",
    "cant": "cannot", "luv": "love",
}  # fmt: skip
_CONTRACTION = re.compile(rf"\b(?:{'|'.join(_SPELLED_OUT)})\b", re.IGNORECASE)
_ASKS = r"(?:(?:can|could|would|will|should|do|does|did|is|are|am|have) (?:you|i|we|there|it|that)|what|which|how|where|why|who|any)\b"
_OWN_VERB = r"(?:love|like|hate|dislike|enjoy|prefer|live|work|have (?:a|an|two|three)|am|do not|cannot|moved)\b"
_JOINT = re.compile(
    rf"\s*(?:[;:(]\s|\s[-–—]+\s|[—–]|\.\.\.|, (?=(?:I|my|we|please|call me|you can)\b|{_ASKS})"
    rf"|,? (?:but|because|although|though|so(?! much| many| into)|(?:and|since|as|plus|cause|cuz)(?= (?:I|my|we|you|please|call|everyone)\b))\s"
    rf"|,? and (?={_OWN_VERB}))",
    re.IGNORECASE,
)
_UNREAL = re.compile(
    r"\b(?:if|unless|suppose|supposing|imagine|assuming|assume|pretend|wish|whether|let's say|maybe|perhaps"
    r"|said|says|say|told|tells|thinks?|thought|claims?|wrote|asked|dreamt|dreamed|lied|someday|one day|hopefully)\b",
    re.IGNORECASE,
)
_HEDGED = re.compile(r"\b(?:I guess|I suppose|or not|not really|not sure|in (?:minecraft|the game|the sims))\W*$", re.IGNORECASE)
_FILLER = re.compile(
    r"(?:(?:oh|ah|well|so|and|but|also|plus|yes|yeah|yep|yup|no|nah|nope|ok|okay|hi|hello|hey|hiya|ugh|wow|haha\w*|lol|hmm+"
    r"|um+|btw|fyi|tbh|ps|honestly|actually|personally|anyways?|besides|frankly|seriously|basically|unfortunately|sadly"
    r"|luckily|please|just|sorry|thanks|since|because|as(?= I\b)|by the way|to be honest|for the record|for context|fun fact"
    r"|just so you know|as you know|you know|guess what|good news|big news|note|update|remember|keep in mind|do not forget"
    r"|you should know|I (?:have to|must|gotta) (?:say|admit)|did I mention|it turns out|turns out|I found out|of course|these days"
    r"|nowadays|lately|recently|now|currently|from now on|going forward|in my (?:free|spare) time|on weekends"
    r"|last (?:week|month|year|weekend)|yesterday)\b(?: that\b)?[\s,!:]*|\W+)+",
    re.IGNORECASE,
)
# Adverbs that change nothing about what is claimed, where they stand before the verb or its complement.
_ADVERB = re.compile(
    r"\b(I|we|am|are|is|have|has|not|been)(?: (?:really|absolutely|totally|just|also|actually|truly|still|always|definitely"
    r"|honestly|genuinely|simply|seriously|personally|quite|very|super|so|pretty|completely|currently|now|recently"
    r"|finally|officially|already|both|kinda|kind of|freaking|fucking|do(?= (?:love|like|enjoy|have)\b)))+(?= )",
    re.IGNORECASE,
)
_NEW = re.compile(r"\b(?:now|these days|nowadays|lately|recently|instead|going forward)\b", re.IGNORECASE)
_OVER = re.compile(r" ?\b(?:any ?more|any longer)\b", re.IGNORECASE)
_PASSING = re.compile(
    r"\b(?:today|tonight|tomorrow|for now|this (?:morning|afternoon|evening|week|weekend|time)|so far|for this)\b", re.IGNORECASE
)
_CONCERNS_SELF = re.compile(r"\b(?:i|my|we|our|me|name's|as an?)\b", re.IGNORECASE)


def read_english(sentence: str) -> Iterator[Finding]:
    for clause in _clauses(sentence):
        yield from (
            english_tastes.RULES.read(clause) or english_life.RULES.read(clause) or english_people.RULES.read(clause)
        )


def _clauses(sentence: str) -> Iterator[Clause]:
    text = " ".join(re.sub(r'["“”*]', "", sentence.replace("’", "'")).split())
    is_uncased = text.islower()
    text = _CONTRACTION.sub(lambda found: _SPELLED_OUT[found[0].lower()], text)
    if not _CONCERNS_SELF.search(text) or _HEDGED.search(text):
        return
    text = re.sub(r"\b(my \w+ and I|me and my \w+)\b", "we", text, flags=re.IGNORECASE)
    parts = [part for part in _JOINT.split(text.lower() if is_uncased else text) if part]
    if "?" in text[-3:]:
        parts = _before_the_question(parts)
    said_by_self = False
    for number, part in enumerate(parts):
        filler = _FILLER.match(part)
        bare = part[filler.end() :] if filler else part
        if said_by_self and re.match(_OWN_VERB, bare) and not re.match("(?:do not|like) (?:call|a|an|the)", bare):
            bare = f"{'i' if is_uncased else 'I'} {bare}"
        if _UNREAL.search(bare):
            return
        said_by_self = bare[:2] in ("I ", "i ")
        bare, overs = _OVER.subn("", _ADVERB.sub(r"\1", bare))
        is_over = bool(overs) or "no longer" in bare
        if "used to" in bare:
            is_over = any(re.match(r"(?:I do )?not (?:any ?more|now)|no longer", later, re.IGNORECASE) for later in parts[number + 1 :])
        bare = re.sub(r"\b(am|are) no longer", r"\1 not", bare).replace("no longer", "do not")
        yield Clause(re.sub(r"[^\w)+#]+$", "", bare), bool(_NEW.search(part)), is_over, bool(_PASSING.search(part)))


def _before_the_question(parts: list[str]) -> list[str]:
    """ "I am vegan, what can I cook?" states something; "I am vegan?" does not."""
    if re.match(r"(?:can|could|would) you (?:please |just )?call me", parts[-1], re.IGNORECASE):
        return parts
    for number, part in enumerate(parts):
        if re.match(_ASKS, part, re.IGNORECASE):
            return parts[:number]
    return []
