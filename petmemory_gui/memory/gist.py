"""What a fact's sentence comes to, so that "User loves coffee." and "Likes coffee" are one fact."""

import re
import unicodedata
from typing import NamedTuple

_SUBJECT = re.compile(r"^(?:(?:the )?user(?: s)?|i|my|their|사용자[는의]|나는|저는) (?:really )?")
_ENGLISH_TASTE = re.compile(
    r"(?:(?P<likes>like|love|enjoy|adore)s?|(?:dislike|hate)s?|(?:does not|doesn t|don t) like) (?P<it>.+)"
)
_KOREAN_TASTE = re.compile(
    r"(?P<it>.+?)[을를]? (?:정말 |아주 |매우 )?(?:(?P<likes>좋아)(?:한다|함|해요?|합니다)"
    r"|(?:싫어|안 좋아)(?:한다|함|해요?|합니다)|좋아하지 않\S+)"
)
_KOREAN_HOME = re.compile(r"(?<=에)서? (?:삶|살아요?|삽니다|살고 있\S+|거주\S*)$")

# One short value and no second statement, since a change would replace the whole sentence.
_VALUE = r"(?!.*\b(?:and|but|with|since|while)\b)(?:\S+ ){0,3}\S+"
_KOREAN_VALUE = r"(?:\S+(?<![이가은는와과랑고]) ){0,2}\S+"
_KEYED = {
    "home": rf"lives in {_VALUE}|{_KOREAN_VALUE}에 산다",
    "work": rf"works at {_VALUE}|{_KOREAN_VALUE}에서 일한다",
    "occupation": rf"works as {_VALUE}",
    "name": rf"name is {_VALUE}|이름은 \S+",
    "birthday": rf"birthday is {_VALUE}|생일은 {_KOREAN_VALUE}",
}


class Gist(NamedTuple):
    """Two gists about the same thing that differ in `is_for` contradict each other."""

    about: str
    is_for: bool = True


def gist(text: str) -> Gist:
    plain = " ".join(re.findall(r"[\w+#]+", unicodedata.normalize("NFKC", text).casefold())) or text
    plain = _SUBJECT.sub("", plain).replace("favorite", "favourite").replace(" color ", " colour ")
    if taste := _ENGLISH_TASTE.fullmatch(plain) or _KOREAN_TASTE.fullmatch(plain):
        liked = taste["it"].removeprefix("drinking ").removeprefix("eating ")
        return Gist(f"taste:{liked.replace(' ', '').removesuffix('s')}", bool(taste["likes"]))
    return Gist(_KOREAN_HOME.sub(" 산다", plain).replace("is a ", "is ").removeprefix("is "))


def implied_key(meaning: Gist) -> str | None:
    """The key that a fact's words would have been given, for one that was imported or typed without."""
    if favourite := re.fullmatch(rf"(favourite \S+) is {_VALUE}", meaning.about):
        return favourite[1]
    return next((key for key, shape in _KEYED.items() if re.fullmatch(shape, meaning.about)), None)
