"""Which stored concept an entry means, where its id does not say: one of the same spelling, or none."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from termloom.store import Origin

_MAX_ABBREVIATION = 5


class Skipped(Exception):
    """An entry that cannot be placed; the message is the reason."""


@dataclass(eq=False, slots=True)
class Known:
    """A stored concept, or one that this batch is about to store."""

    own_id: str | None
    definition: str | None
    from_this_file: bool
    id: int = 0
    label: str = ""
    retired: bool = False
    # Its id is a number from a seed list, and so may be only that of a row.
    is_numbered: bool = False
    # For a target concept: some source concept has it as a translation.
    translates: bool = False
    # Row ids by spelling; 0 until written.
    terms: dict[str, int] = field(default_factory=dict)
    retired_terms: set[str] = field(default_factory=set)
    # The origins of the terms that no lexicon lists.
    unlisted: dict[str, Origin] = field(default_factory=dict)


def for_id(spelt: Sequence[Known], own_id: str, label: str) -> Known | None:
    """For an id that no concept has. Different ids are different concepts, so only one without can be it."""
    alike = [known for known in spelt if known.label == label]
    bare = (known for known in alike if not known.own_id)
    numbered = (known for known in alike if known.is_numbered and not own_id.isdecimal())
    return next(bare, None) or next(numbered, None)


def for_seed_source(spelt: Sequence[Known], label: str, definition: str | None) -> Known | None:
    # An abbreviation has many meanings: "MS" need not be the concept that lists it as a synonym.
    is_abbreviation = label.isupper() and len(label) <= _MAX_ABBREVIATION
    likeliest = _likeliest([known for known in spelt if known.label == label or not is_abbreviation], label)
    if definition and (same := [known for known in likeliest if known.definition == definition]):
        likeliest = same
    elif definition and all(known.from_this_file and known.definition for known in likeliest):
        # One file that defines a spelling twice gives it two meanings.
        return None
    if len(likeliest) > 1:
        ids = ", ".join(known.own_id or "one without an id" for known in likeliest[:5])
        raise Skipped(f"several concepts are spelt this way ({ids}); add a column of their ids")
    return likeliest[0] if likeliest else None


def for_lexicon(spelt: Sequence[Known], label: str, definition: str | None, is_release: bool) -> Known | None:
    likeliest = _likeliest(spelt, label)
    if not (likeliest and definition):
        return likeliest[0] if likeliest else None
    fitting = [known for known in likeliest if known.definition == definition]
    fitting += [known for known in likeliest if known.definition is None]
    if fitting or (is_release and not likeliest[0].from_this_file):
        return (fitting or likeliest)[0]
    raise Skipped("it is already there with another definition; give ids to tell two meanings apart")


def for_translation(spelt: Sequence[Known], text: str, definition: str | None) -> Known | None:
    """A pair never takes on, nor changes, the definition of another term's translation."""
    likeliest = _likeliest(spelt, text)
    # A retired term stays so, whatever its definition.
    in_use = [known for known in likeliest if not (known.retired or text in known.retired_terms)]
    if not in_use:
        return likeliest[0] if likeliest else None
    if same := next((known for known in in_use if known.definition == definition), None):
        return same
    if definition:
        return next((known for known in in_use if not (known.definition or known.translates)), None)
    [only, *others] = in_use
    return only if not others and (only.own_id or not only.translates) else None


def _likeliest(spelt: Sequence[Known], label: str) -> Sequence[Known]:
    """Those that have the spelling as a mere synonym give way."""
    return [known for known in spelt if known.label == label] or spelt
