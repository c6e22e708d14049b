"""Cuts a message down to the sentences that the person says in their own voice."""

import re

# Longer messages, and those of many lines, are nearly always pasted.
MAX_MESSAGE = 2_500
_MAX_LINES = 25
_MAX_SENTENCE = 400
QUOTED = "\ufffc"  # stands where a quotation or code was, so that no rule reads across it

_PLAY_BEGINS = re.compile(
    r"\b(?:role[- ]?play\w*|let['’]?s (?:pretend|rp|play a (?:game|scene) where|do an? (?:rp|scene))"
    r"|pretend (?:that|to|you|i|we)|(?:stay|speaking|stays) in character|in[- ]character"
    r"|you(?:['’]ll| will) (?:be|play) (?:the|a|an|my)|i(?:['’]ll| will) (?:be|play) the"
    r"|in this (?:story|scene|scenario|game|campaign)|(?:as )?my (?:\S+ )?character\b)"
    r"|역할 ?극|역할 ?놀이|상황극|롤 ?플레|역할을? (?:해|맡|할)|척 ?(?:해 ?봐|해 ?줘|하자)|내 캐릭터"
)
_PLAY_ENDS = re.compile(
    r"\b(?:(?:stop|end|enough|done with|quit|no more)(?: of)?(?: the| this| our)? (?:role[- ]?play|pretend|game)"
    r"|out of character|back to (?:reality|real life))|(?:역할 ?극|역할 ?놀이|상황극)\S* (?:이제 )?(?:그만|끝)"
)
_PLAY_CUES = ("role", "pretend", "rp", "character", "ll be ", "play", "in this ", "scene", "역할", "상황극", "롤", "척", "캐릭터")  # fmt: skip
_STAGE_DIRECTION = re.compile(r"(?<![*\w])\*[^\W\d][^*\n]* [^*\n]*[^*\s]\*(?!\*)|^\*[^*\s]+\*(?!\*)")
_TAKEN_BACK = re.compile(
    r"\b(?:just kidding|only joking|just joking|jk|yeah,? right|said no one|sarcas\w+|that['’]?s a lie|two truths)\b"
    r"|\s/s\b|\.\.\. ?not\b|🙄|농담|뻥이|거짓말이|장난이"
)
# The whole message is material to work on, wherever the request stands.
_MATERIAL = re.compile(
    r"\b(?:translat(?:e|ion)|proof-?read|paraphrase|rephrase|reword|rewrite|grammar|grammatical\w*|lyrics"
    r"|(?:this|the following|these|that|my|example|sample) (?:sentence|paragraph|passage|text|essay|dialogue)s?"
    r"|how (?:do|would|to) (?:you |i )?say|repeat after me|forwarded message|sincerely|(?:best|kind) regards)\b"
    r"|^(?:dear \w+|subject:|from:)|번역|영작|맞춤법|문법|교정해|첨삭|예문|가사[는가를야:]|(?:이|다음|아래) 문장"
    r"|(?:영어|일본어|중국어)로 (?:뭐|어떻게|하면|바꿔|해)|따라 ?해"
)
# What follows is someone else's, or made up.
_HANDS_OVER = re.compile(
    r"\b(?:wrote|writes|says|said|texted|posted|reads|goes|sent(?: me)?(?: this)?|e-?mail|message|letter|post"
    r"|review|article|bio|profile|poem|story|draft|quote|example|following|below|this|summari[sz]e|line|script)"
    r"\b[^.!?:\n]{0,40}:(?!\d|[-)(dp/])|^\W*(?:(?:now|ok|okay|just|let['’]?s),? )?(?:imagine|suppose|hypothetically|say that)\b"
    r"|\b(?:write|compose|draft)(?: me)? (?:a|an) [^.!?]*\b(?:story|poem|song|monologue|dialogue|diary|scene)\b"
    r"|\bin (?:my|the|a) (?:dream|novel|story)\b"
    r"|(?:메일|문자|편지|글|내용|대사|메시지|카톡|요약|소설|다음|아래)[^.!?:\n]{0,20}:|가정해|가정하|상상해|꿈에서|꿈속"
)
_SET_APART = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]*`|\"[^\"]*(?:\"|\Z)|“[^”]*(?:”|\Z)|「[^」]*」|『[^』]*』|«[^»]*»"
    r"|(?<!\w)['‘](?=\w)(?:[^'‘’\n]|(?<=[a-zA-Z])['’](?=[a-z]))+['’](?![a-zA-Z])",
    re.DOTALL,
)
# A title or a nickname in quotation marks is still the person's own word.
_TITLE = re.compile(r"[\"“'‘](?!(?:I|[Mm]y|[Ww]e)\b|[나난내저전제]\S? )[\w&-]+(?: [\w&-]+){0,4}[.!]?[\"”'’]")
_FOREIGN_LINE = re.compile(
    r"^(?:\s*(?:>|//|#|--\s|/\*|<\w|\[\d)|\t| {4})|[{}]|\w\(.*\)\s*;?$|\s[=!+]?=\s|^\s*(?!(?i:ps|btw|fyi|also|note|update|edit|참고)\b)\w+:\s"
)
_SENTENCE = re.compile(r".+?(?:(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bSt)(?<!\bMrs)[.!?…。？！~]+(?=\s|$|[가-힣])|[ㅋㅎㅠㅜ]{2,}(?=\s)|$)")


def role_play_switch(message: str) -> bool | None:
    """True if the message starts a role-play, False if it ends one."""
    lowered = message[:MAX_MESSAGE].lower()
    if not any(cue in lowered for cue in (*_PLAY_CUES, "back to ")):
        return None
    if _PLAY_ENDS.search(lowered):
        return False
    return True if _PLAY_BEGINS.search(lowered) else None


def own_sentences(message: str) -> list[str]:
    """Each is a piece of the message, letter for letter, but for QUOTED."""
    if len(message) > MAX_MESSAGE or message.count("\n") > _MAX_LINES:
        return []
    lowered = message.lower()
    if _MATERIAL.search(lowered) or _TAKEN_BACK.search(lowered) or role_play_switch(message):
        return []
    if "*" in message and _STAGE_DIRECTION.search(message):
        return []
    spoken = _SET_APART.sub(lambda found: found[0] if _TITLE.fullmatch(found[0]) else QUOTED, message)
    sentences: list[str] = []
    for line in spoken.splitlines():
        is_foreign = _FOREIGN_LINE.search(line)
        for sentence in _SENTENCE.findall(line):
            if _HANDS_OVER.search(sentence.lower().strip()):
                return sentences
            if not is_foreign and len(sentence) <= _MAX_SENTENCE:
                sentences.append(sentence.strip())
    return sentences


def quotable(sentence: str) -> str:
    """The longest part of the sentence that stands in the message as it is."""
    return max(sentence.split(QUOTED), key=len).strip()
