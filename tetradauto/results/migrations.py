"""Results as earlier versions stored them, in run.json, in R's saved objects and in pickles."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from tetradauto.posterior.model import EdgeProbability, Posterior
from tetradauto.results.notes import Note

_QUOTED_ROW = re.compile(r"(?<=^A row at the end) \(.*\)|(?<=^The row under the header) \(.*\)")


def note_without_kind(text: str) -> Note:
    return Note(text, "disagreement" if text.startswith("The data disagree") else "unknown")


def without_quoted_cells(note: Note, set_aside: Collection[str]) -> Note | None:
    """Format 1 quoted rows that it left out, and cells of columns that it set aside."""
    if note.kind != "unknown":
        return note
    return None if note.startswith(tuple(f"In {name}, " for name in set_aside)) else Note(_QUOTED_ROW.sub("", note))


def posterior_from_text(
    nodes: Sequence[str], draws: Sequence[str], pairs: Iterable[tuple[str, str, float, float]]
) -> Posterior | None:
    """A draw was text such as "0>3 2>3", and a pair had its presence and its direction."""
    if not draws:
        return None
    dags = [[(int(a), int(b)) for a, b in (arrow.split(">") for arrow in draw.split())] for draw in draws]
    chances = {arrow: count / len(dags) for arrow, count in Counter(arrow for dag in dags for arrow in dag).items()}
    place = {node: j for j, node in enumerate(nodes)}
    for a, b, presence, direction in pairs:
        chances[place[a], place[b]], chances[place[b], place[a]] = presence * direction, presence * (1 - direction)
    numbers = {arrow: number for number, arrow in enumerate(chances)}
    return Posterior(
        tuple(nodes),
        tuple(EdgeProbability(a, "-->", b, chance) for (a, b), chance in chances.items()),
        tuple(tuple(numbers[arrow] for arrow in dag) for dag in dags),
    )
