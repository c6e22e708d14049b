"""Korean words without a dictionary: guess the stems of a word, and spell out how each may appear.

A wrong guess is cheap, since it spells words that nobody writes.
"""

from dataclasses import dataclass

_FIRST = 0xAC00
_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_FINALS = " ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"
# A stem's last vowel, and what it becomes before -아/-어: 마시 마셔, 보 봐, 배우 배워, 쓰 써, 아프 아파.
_FUSED = {"ㅣ": "ㅕ", "ㅗ": "ㅘ", "ㅜ": "ㅝ", "ㅚ": "ㅙ", "ㅡ": "ㅓㅏ"}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FIRST_PERSON = _words(
    """나 내 내가 난 날 나는 나를 나의 나도 나랑 나한테 나에게 나에 저 제 제가 저는 저를 저의 우리
    우리가 우리는 저희"""
)
SECOND_PERSON = _words("너 네가 니가 너는 넌 너가 당신")
STOP_WORDS = _words(
    """뭐 뭘 뭔 뭔지 뭔가 뭐라고 뭐랬지 무엇 무슨 어디 어딜 어딨어 어느 어떤 어떻게 어때 어땠어 언제
    누구 누가 누굴 왜 몇 얼마 얼마나 며칠 이 그 것 거 게 건 걸 수 때 적 좀 잘 안 못 더 또 다 제일 가장
    정말 진짜 너무 아주 많이 혹시 그냥 지금 요즘 요새 현재 전 예전 최근 이거 그거 저거 이것 그것 여기
    거기 그런 이런 그리고 그런데 근데 그래서 대해 대해서 대한 관해 기억 기억나 기억나니 알려 알려줘 알아
    아니 말해줘 말해 주세요 줘 안녕 안녕하세요 응 네 자주 주로 보통 평소 있 없 하 되 알 말하 말 같 않
    어떻 그렇"""
)
_AFTER_CONSONANT = _words(
    """이 은 을 과 으로 이랑 이나 이야 이에요 이라고 이라는 이지 이니 이었어 이었지 이었나 이었더라
    이더라 이다 이고"""
)
_AFTER_VOWEL = _words(
    """가 는 를 와 랑 야 예요 에요 라고 라는 였어 였지 였나 였어요 였더라 더라 지 니 죠 냐"""
)
_PARTICLES = _words(
    """의 에 에서 에게 한테 한테서 께 께서 도 만 로 부터 까지 보다 처럼 하고 마다 들 에는 에도 에서는
    에선 엔 입니까 입니다 인가 인가요 인지 인데 일까 요"""
)
_ENDINGS = _words(
    """다 아 어 아요 어요 요 니 냐 나 나요 지 지요 죠 고 는 은 을 던 더라 는지 은지 는데 은데 는다 다고
    는다고 라고 기 게 면 으면 서 아서 어서 습니까 습니다 니까 니다 세요 으세요 까 까요 을까 을까요 래
    을래 는가 는가요 가요 대 잖아 거든 네 데 냐고 려고 으려고 러 으러 야 아야 어야"""
)
_TENSES = ("았었", "었었", "았", "었", "겠", "셨", "")
_FORMS_OF_DO = "하해했한할합함"
_AFTER_NOUN = "이가은는을를과와의에도만로으랑야예였입인들부까보처" + _FORMS_OF_DO
_AFTER_STEM = "다고지는기게면니나냐던더자려러세겠네죠"
_AFTER_CLOSED_STEM = _AFTER_STEM + "아어았었은을으음습"


@dataclass(frozen=True, slots=True)
class Stem:
    text: str
    is_verb: bool = False


def is_hangul(word: str) -> bool:
    return all("가" <= letter <= "힣" for letter in word)


def stems(word: str) -> list[Stem]:
    """The word as it stands, and then what it may be without particles or endings."""
    nouns = [word]
    for noun in nouns:  # particles stack, as in 친구들에게는
        nouns += [
            noun[:cut]
            for cut in range(len(noun) - 1, 0, -1)
            if noun[:cut] not in nouns and _is_particle(noun, cut)
        ]
    verbs = _verb_stems(word)
    # 운동하다 is found by 운동, and 좋아하다 by 좋아.
    nouns += [verb[:-1] for verb in verbs if len(verb) > 1 and verb[-1] in "하되"]
    return list(dict.fromkeys([*map(Stem, nouns), *(Stem(verb, is_verb=True) for verb in verbs)]))


def is_stop_word(word: str) -> bool:
    if word in STOP_WORDS or word in FIRST_PERSON or word in SECOND_PERSON:
        return True
    # One syllable is too little to go on: 이가 is teeth and 알을 an egg.
    return any(
        stem.text in STOP_WORDS
        and (len(stem.text) > 1 or stem.text in ("있없하되알같않" if stem.is_verb else "뭐거것때적전말"))
        for stem in stems(word)
    )


def spellings(stem: Stem) -> list[str]:
    """How a word with this stem may begin. One syllable would match too much, so it takes the next too."""
    before, last = stem.text[:-1], stem.text[-1]
    if not stem.is_verb:
        return [stem.text] if before else [last, *(last + following for following in _AFTER_NOUN)]
    shapes = _shapes(last)
    if before:
        return [before + shape for shape in shapes]
    return [shape + following.strip() for shape, followers in shapes.items() for following in followers]


def _shapes(syllable: str) -> dict[str, str]:
    """What a stem's last syllable can turn into, each with the syllables that can follow; a space is none."""
    vowel, final = _parts(syllable)
    shapes = {syllable: _AFTER_STEM + "서요" if final == " " else _AFTER_CLOSED_STEM}
    if final in " ㄹ":
        shapes |= {_with(syllable, final="ㄴ"): "다대", _with(syllable, final="ㅂ"): "니"}
    if final == "ㄹ":
        shapes[_with(syllable, final=" ")] = "는니냐세"
    elif final == "ㄷ":
        shapes[_with(syllable, final="ㄹ")] = "어었은을으"
    elif final == "ㅂ":
        shapes[_with(syllable, final=" ")] = "워웠운울"
    elif final == " ":
        shapes[_with(syllable, final="ㄹ")] = "까래게"
        for fused in "ㅐ" if syllable == "하" else _FUSED.get(vowel, vowel):
            shapes.setdefault(_with(syllable, fused), " 요서")
            shapes[_with(syllable, fused, "ㅆ")] = "어다고지는던습을었"
    return shapes


def _verb_stems(word: str) -> list[str]:
    found = []
    for cut in range(len(word), 0, -1):
        body, ending = word[:cut], word[cut:]
        if ending and ending not in _ENDINGS:
            continue
        tense = next(tense for tense in _TENSES if body.endswith(tense) and (body != tense))
        if tense == "셨":  # 마셨 is 마시 with its past, and 읽으셨 is 읽 with an honorific
            body, tense = (body[:-2], tense) if body[-2] == "으" and len(body) > 2 else (body, "")
        else:
            body = body.removesuffix(tense)
        found += [body[:-1] + last for last in _unfused(body[-1], tense[:1] or ending[:1], len(body))]
    return found


def _unfused(syllable: str, following: str, length: int) -> list[str]:
    """What a stem's last syllable may have been, given the syllable that follows it."""
    vowel, final = _parts(syllable)
    if syllable in _FORMS_OF_DO and (following or syllable in "해한할"):
        return ["하"]
    if syllable in "있없":
        return [syllable]
    plain = [_with(syllable, before, " ") for before, after in _FUSED.items() if vowel in after]
    if final == "ㅆ":
        return [_with(syllable, final=" "), *plain]
    if final == " " and following in ("", "요", "서", "야"):
        return plain if vowel in "ㅕㅘㅝㅙ" else []
    if not following:
        return [_with(syllable, final=" ")] if final in "ㄴㄹ" and length > 1 else []
    if (final, following) in (("ㄴ", "다"), ("ㄴ", "대"), ("ㅂ", "니"), ("ㄹ", "까"), ("ㄹ", "래")):
        return [_with(syllable, final=" "), _with(syllable, final="ㄹ")]
    if final == " ":
        if following in "아어은을으습":
            return []
        return [syllable, _with(syllable, final="ㄹ")] if following in "는니냐나세" else [syllable]
    if final == "ㄹ" and following in "어었은을":
        return [syllable, _with(syllable, final="ㄷ")]
    return [syllable]


def _is_particle(word: str, cut: int) -> bool:
    is_open = _parts(word[cut - 1])[1] == " "
    return word[cut:] in _PARTICLES or word[cut:] in (_AFTER_VOWEL if is_open else _AFTER_CONSONANT)


def _parts(syllable: str) -> tuple[str, str]:
    code = ord(syllable) - _FIRST
    return _VOWELS[code // 28 % 21], _FINALS[code % 28]


def _with(syllable: str, vowel: str | None = None, final: str | None = None) -> str:
    old_vowel, old_final = _parts(syllable)
    initial = (ord(syllable) - _FIRST) // 588
    return chr(
        _FIRST + initial * 588 + _VOWELS.index(vowel or old_vowel) * 28 + _FINALS.index(final or old_final)
    )
