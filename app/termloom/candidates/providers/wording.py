"""Find the term in an engine's reply. A reply is only text: nothing in it is run, followed or rendered."""

import regex

from termloom.candidates.providers.provider import Reply
from termloom.formats.text import MAX_TERM_LENGTH, clean, control_character, shortened

# A short abbreviation may be spelt out, and a Chinese term takes several letters for each character.
ALWAYS_SHORT_ENOUGH = 80
LONGEST_GROWTH = 5

_LABEL = regex.compile(r"(term|translation):\s+", regex.IGNORECASE)
_WRAPPED = regex.compile(r'(?|\*\*([^*]+)\*\*|`([^`]+)`|["“„«「]([^"“”„«»「」]+)["”“»」])\.?')
_EXCUSE = regex.compile(
    r"(I['’]m (sorry|unable|not)|I am (sorry|unable|not)|I can(['’]t|not)|Sorry,|As an AI)"
)
# After a shorter word, it may mark an abbreviation.
_FULL_STOP = regex.compile(r"(?<=\p{L}{5})\.$|。$")


def as_draft(term: str, reply: Reply) -> Reply:
    """The reply as a term; or else its start, with the reason why it is of no use."""
    text = _unwrapped(term, reply.text)
    if problem := reply.problem or _problem(term, text):
        return Reply(shortened(reply.text), problem)
    return Reply(text)


def _unwrapped(term: str, reply: str) -> str:
    """Chat models like to announce a term, put it in quotes, and explain it below."""
    lines = (line for line in map(clean, reply.splitlines()) if line and not line.startswith("```"))
    text = next((line for line in lines if term.endswith(":") or not line.endswith(":")), "")
    if (label := _LABEL.match(text)) and ":" not in term:
        text = clean(text[label.end() :])
    if (wrapped := _WRAPPED.fullmatch(text)) and not _WRAPPED.fullmatch(term):
        text = clean(wrapped[1])
    return text if term.endswith((".", "。")) else clean(_FULL_STOP.sub("", text))


def _problem(term: str, text: str) -> str | None:
    if _EXCUSE.match(text):
        return "It refused this term."
    if len(text) > min(MAX_TERM_LENGTH, max(ALWAYS_SHORT_ENOUGH, LONGEST_GROWTH * len(term))):
        return "The reply is too long for a term."
    if control_character(text) or "\ufffd" in text or not any(map(str.isalnum, text)):
        return "The reply holds no term."
    return None
