"""Labels that describe a study leave as they are. Any other becomes a keyed code."""

import re
import string
from collections.abc import Iterable

import attrs

from nystkit.cohort.cells import folded
from nystkit.entities import Entities
from nystkit.sharing.key import Key
from nystkit.sharing.vocabulary import WORDS

_MAX_LENGTH = 60
_SMALL = "0?[0-9]{1,2}"
"""A count. With more digits, a bare number could be a day and month or a hospital number."""
_GAP = "[ +_/-]{0,3}"
_WORD = f"(?:{'|'.join(sorted(WORDS))}){_GAP}"
_NUMBER = f"(?:[0-9]{{1,4}} ?(?:hz|mg)|[0-9]{{1,3}}){_GAP}"
_STUDY_LABEL = re.compile(
    f"[a-z]|[a-z]?{_SMALL}|{_SMALL}[a-z]|[0-9]{{1,4}} ?(?:hz|mg)"
    f"|(?:{_WORD}){{1,4}}(?:{_NUMBER}(?:{_WORD}){{0,2}}|[a-f])?|{_NUMBER}(?:{_WORD}){{1,3}}"
)
_LONG_WORD = re.compile("|".join(sorted(word for word in WORDS if len(word) > 3)))
_WRITTEN_WORD = re.compile("[A-Z]?[a-z]{2,}[0-9]?|[A-Z]{2,}[0-9]?|[A-Za-z][a-z]")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_COULD_BE_A_DATE = re.compile(rf"(?:\d.*){{3}}|\d{_MONTH}|{_MONTH}\D*\d")


def describes_a_study(text: str) -> bool:
    """Whether a label is known words with one small number at most, such as ``week 12``."""
    if len(text) > _MAX_LENGTH or not _STUDY_LABEL.fullmatch(folded(text)):
        return False
    # Short words alone join up into names, as "mo" and "ses" do, so each must be set apart.
    written = (word.lower() for word in _WRITTEN_WORD.findall(text))
    return bool(_LONG_WORD.search(folded(text))) or all(
        {word, word.rstrip(string.digits)} & {*WORDS, "hz", "mg"} for word in written
    )


def _folded_set(labels: Iterable[str]) -> frozenset[str]:
    return frozenset(map(folded, labels))


@attrs.define
class Labels:
    """Decides how each label leaves, by the label and the key alone, so that it never changes.

    Parameters
    ----------
    kept
        Further labels that the site vouches for.
    replaced
        The codes given so far, by the kind of label and the label.
    """

    key: Key
    kept: frozenset[str] = attrs.field(converter=_folded_set)
    replaced: dict[tuple[str, str], str] = attrs.field(factory=dict)

    def vouches_for(self, text: str) -> bool:
        """Whether the site has said that a text names nobody."""
        return folded(text) in self.kept

    def passes(self, text: str) -> bool:
        """Whether a text may leave as it is."""
        return describes_a_study(text) or self.vouches_for(text)

    def value(self, kind: str, text: str) -> str:
        """A table's cell or an event's type. Spellings that differ in case get one code."""
        return " ".join(text.split()) if self.passes(text) else self._code(kind, text, folded(text))

    def entities(self, entities: Entities) -> Entities:
        """A recording's name outside the site."""
        acquisition, run = entities.acquisition, entities.run
        if run and not (re.fullmatch(_SMALL, run) or self.vouches_for(run)):
            kind = f"run of sub-{entities.subject}"
            run = self.replaced.setdefault((kind, run), self.key.number(kind, run))
        return Entities(
            self.key.pseudonym(entities.subject),
            entities.session and self._label("session", entities.session, entities.subject),
            self._label("task", entities.task, None),
            acquisition and self._label("acquisition", acquisition, entities.subject),
            run,
        )

    def _label(self, kind: str, label: str, subject: str | None) -> str:
        if self.passes(label):
            return label
        if subject and _COULD_BE_A_DATE.search(label.casefold()):
            # One code for one date would link participants: knowing one's visit would date all.
            return self._code(f"{kind} of sub-{subject}", label, label)
        return self._code(kind, label, label)

    def _code(self, kind: str, shown: str, text: str) -> str:
        code = self.replaced[kind, shown] = "x" + self.key.code(kind, text)
        return code
