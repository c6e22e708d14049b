"""Text as the search index sees it.

Korean, Chinese and Japanese do not put spaces round words, so each run of them is indexed as its
pairs of characters plus its last character. Any part of a run is then a phrase of pairs, or a prefix.
"""

import re
import unicodedata

_HANGUL = "\u1100-\u11ff\uac00-\ud7a3"
_KANA = "\u3041-\u3096\u30a1-\u30fa\u30fc"
_HAN = "\u3005-\u3007\u3400-\u9fff\U00020000-\U000323af"
CJK = _HANGUL + _KANA + _HAN
CJK_RUN = re.compile(f"[{CJK}]+")
# These stay strings until first used: ranges this wide are slow enough to compile to delay start-up.
_LETTER = f"[^\\W_{CJK}]"
_UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"  # Thai, Lao, Burmese and Khmer
_IN_WORD = (
    f"(?:(?!{_UNSPACED}){_LETTER}|[\u0900-\u0963\u0966-\u0dff])"  # with the vowel signs of Indian scripts
)
_WORD = f"[{CJK}]+|{_LETTER}+"
# SQLite takes any character newer than Unicode 6.1 for a letter, which would glue emoji on to words.
_SYMBOLS = "[^\\w\x01-\x7f\u0300-\u036f]+"
# Looks ahead for a pair but moves on by one character, so pairs overlap and a run ends on a single.
_TOKEN = f"(?=([{CJK}]{{1,2}}|[^ {CJK}]+))(?:[{CJK}]|[^ {CJK}]+)"
_HANGUL_HEAD = "(?<![\uac00-\ud7a3])[\uac00-\ud7a3]"


def fold(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).casefold()


def words(text: str) -> list[str]:
    """Folded words, a run of CJK counting as one."""
    return re.findall(_WORD, fold(text))


def pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(len(run) - 1)]


def indexed(text: str) -> tuple[str, str]:
    """The text to index, and the first syllable of each Korean word, which ranking uses as its stem."""
    if text.isascii():
        return text, ""
    folded = re.sub(_SYMBOLS, " ", fold(text))
    return " ".join(re.findall(_TOKEN, folded)), " ".join(re.findall(_HANGUL_HEAD, folded))


def match_expression(search: str, *, as_typed: bool = False) -> str | None:
    """An FTS5 query for all the words, or None where the index cannot help.

    Everything is quoted, so that nothing typed is syntax. `as_typed` lets the last word be unfinished.
    """
    if re.search(_UNSPACED, search):
        return None
    phrases = []
    for piece in CJK_RUN.sub(r" \g<0> ", re.sub(_SYMBOLS, " ", fold(search).replace("’", "'"))).split():
        if CJK_RUN.match(piece):
            phrases.append(f'"{piece}"*' if len(piece) == 1 else f'"{" ".join(pairs(piece))}"')
        elif re.search(_WORD, piece):
            phrases.append('"{}"'.format(piece.replace('"', " ")))
    if as_typed and phrases and not phrases[-1].endswith("*"):
        phrases[-1] += "*"
    return " AND ".join(phrases) or None


def mention_pattern(name: str) -> re.Pattern[str]:
    """Finds `name` in folded text as whole words in that order: Ann, but neither Anna nor Anne.

    CJK needs no boundary, since particles and neighbours are written on to a word.
    """
    folded = fold(name).strip()
    body = r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in folded.split())
    before = f"(?<!{_IN_WORD})" if re.match(_IN_WORD, folded[:1]) else ""
    after = f"(?!{_IN_WORD})" if re.match(_IN_WORD, folded[-1:]) else ""
    return re.compile(before + body + after)
