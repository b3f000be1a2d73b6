"""Notes for the user."""

from typing import Literal, Self

NoteKind = Literal[
    "table", "blanks", "evidence", "search", "algorithm", "bootstrap", "posterior", "noise", "disagreement", "unknown"
]
"""What a note is about. Earlier run formats kept no kinds, so most of their notes are "unknown"."""


class Note(str):
    """A string in every way, with a `kind` for code to branch on.

    Examples
    --------
    >>> note = Note("The last row is left out.", "table")
    >>> note.upper(), note.kind
    ('THE LAST ROW IS LEFT OUT.', 'table')
    """

    kind: NoteKind

    def __new__(cls, text: str, kind: NoteKind = "unknown") -> Self:
        note = super().__new__(cls, text)
        note.kind = kind
        return note
