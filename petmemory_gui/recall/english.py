"""What the index's stemmer does not know about English."""

STOP_WORDS = frozenset(
    """a about above after again against ago all almost along already also although always am among an and
    another any anybody anyone anything anyway are aren around as at be because been before being below
    besides between both but by can cannot could couldn currently d did didn do does doesn doing don done
    down during each either else even ever every for from further get gets getting got gotten had hadn has
    hasn have haven having he hello her here hers herself hey hi him himself his how i if in into is isn it
    its itself just kind kinds know knew let likely ll m many may me mention mentioned mentions might mine
    more most much must my myself no nor not now nowadays of off oh ok okay on once only onto or other others
    our ours ourselves out over own please re really recall recently remember remind s said same say says
    shall she should shouldn since so some somebody someone something sort still such t tell than thanks that
    the their theirs them themselves then there these they thing things this those though through to told too
    toward towards type types under until up upon us usually ve very was wasn we were weren what whatever when
    where whether which while who whom whose why will with within without would wouldn yes yet you your yours
    yourself happen happened""".split()  # noqa: SIM905
)
FIRST_PERSON = frozenset({"i", "me", "my", "mine", "myself", "we", "us", "our", "user"})
SECOND_PERSON = frozenset({"you", "your"})

# Each group is one word. Forms that are more often another word (bit, rose, ground) are left out.
_IRREGULAR = """
    become became|begin began begun|bend bent|bite bitten|bleed bled|blow blew blown|break broke broken
    bring brought|build built|burn burnt|buy bought|catch caught|choose chose chosen|come came|deal dealt
    die died dying|dig dug|draw drew drawn|dream dreamt|drink drank drunk|drive drove driven|eat ate eaten
    fall fell fallen|feed fed|feel felt|fight fought|find found|flee fled|fly flew flown flies
    forget forgot forgotten|forgive forgave forgiven|freeze froze frozen|give gave given|go went gone goes
    grow grew grown|hang hung|hear heard|hide hid hidden|hold held|keep kept|lead led|learn learnt|leave left
    lend lent|lose lost|make made|mean meant|meet met|overcome overcame|pay paid|ride rode ridden|ring rang
    run ran|see saw seen|seek sought|sell sold|send sent|shake shook shaken|shoot shot|show shown
    sing sang sung|sink sank sunk|sit sat|sleep slept|speak spoke spoken|spend spent|stand stood
    steal stole stolen|stick stuck|sting stung|swim swam swum|take took taken|teach taught|tear tore torn
    think thought|throw threw thrown|understand understood|wake woke woken|wear wore worn|win won
    write wrote written|child children kid|person people|man men|woman women|foot feet|tooth teeth|mouse mice
    goose geese|wife wives|knife knives|shelf shelves|wolf wolves|loaf loaves|scarf scarves|half halves
    bus buses|cactus cacti|favorite favourite fave fav|color colour|flavor flavour|neighbor neighbour
    theater theatre|center centre|gray grey|mother mom mum mommy mama|father dad daddy papa
    grandmother grandma granny|grandfather grandpa|allergy allergic|marry marriage|injure injury
    photo photograph picture pic|movie film|bike bicycle|tv television|birthday bday|vet veterinarian
"""
_FORMS = {
    form: tuple(group.split())
    for line in _IRREGULAR.splitlines()
    for group in line.split("|")
    for form in group.split()
}


def bases(word: str) -> list[str]:
    """The word, and what it may be without a regular ending. Some guesses are no words, and match nothing."""
    guesses = [word]
    for ending, restored in (("ies", "y"), ("ied", "y"), ("s", ""), ("es", ""), ("ed", ""), ("ing", "")):
        stem = word.removesuffix(ending)
        if stem != word and len(stem) >= 2:
            guesses.append(stem + restored)
            if ending in ("ed", "ing"):
                guesses.append(stem[:-1] if stem[-1] == stem[-2] else stem + "e")
    return guesses


def forms(word: str) -> tuple[str, ...]:
    """The word with its irregular forms and other spellings."""
    return tuple(dict.fromkeys((word, *next((_FORMS[base] for base in bases(word) if base in _FORMS), ()))))
