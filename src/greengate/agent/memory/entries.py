"""Whether two lines of MEMORY.md say the same thing, or speak of the same thing."""

from __future__ import annotations

import re

_SHARED_FOR_A_DUPLICATE, _SHARED_FOR_AN_UPDATE = 0.7, 0.5
_FILLER = (
    "a an the is are be do does we you our your it its this that of in on at for and with all each every any"
)
_FILLER += " always should must please use using used"
_NEGATIONS = (
    "not no never dont doesnt cannot cant wont isnt shouldnt mustnt avoid without stop instead rather over"
)
#: Words after which the rest of a clause plays another part: "pnpm before npm" is not "npm before pnpm".
_TURNS = {word: word for word in ("before", "after", "except", "unless", "only", "but", "from", "to", "into")}
_TURNS |= dict.fromkeys(_NEGATIONS.split(), "not")
_FILLERS = frozenset(_FILLER.split())


def repeats(new: str, old: str) -> bool:
    """One holds the other, or they share over 70% of their words; and the new one contradicts nothing.

    A word that is swapped for another may be a synonym or a reversal. That cannot be told, so both are kept.
    """
    ours, theirs = _claims(new), _claims(old)
    if not (ours and theirs):
        return new.casefold() == old.casefold()
    shorter, longer = sorted((f" {' '.join(_words(each))} " for each in (new, old)), key=len)
    alike = shorter in longer or len(ours & theirs) / max(len(ours), len(theirs)) > _SHARED_FOR_A_DUPLICATE
    qualifies = any(turn or word[0].isdigit() for turn, word in ours - theirs)
    return alike and (ours <= theirs or (theirs <= ours and not qualifies))


def kinship(new: str, old: str) -> float:
    """How well an `[update]` matches an old entry; 0 if too little for it to take that entry's place."""
    ours, theirs = ({word for _, word in _claims(each) if word not in _TURNS} for each in (new, old))
    shared = len(ours & theirs)
    return shared / len(ours | theirs) if shared and shared / len(theirs) >= _SHARED_FOR_AN_UPDATE else 0


def _words(text: str) -> list[str]:
    return re.findall(r"\w+(?:[.+#-]+\w+)*+[+#]*|[<>=!]=?(?=\s?\w)", re.sub("['\u2019]", "", text.casefold()))


def _claims(text: str) -> set[tuple[str, str]]:
    """Each word that carries meaning, with the turn that it comes under."""
    found = set()
    for clause in re.split(r"[,;()]|[.:]\s", text):
        turn = ""
        for word in _words(clause):
            if word in _TURNS:
                turn = "not" if turn == "not" else _TURNS[word]
                found.add((turn, _TURNS[word]))
            elif word not in _FILLERS:
                found.add((turn, word.removesuffix("s") if len(word) > 3 else word))
    return found
