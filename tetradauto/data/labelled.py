"""Numbers with value labels, as Stata, SPSS, SAS and R's haven keep them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from tetradauto.errors import listing

LABELLED = "tetradauto_labelled"
"""The key in a frame's `attrs` for the factors that came from labels, and are not declared to be scales."""
REMARKS = "tetradauto_remarks"
"""The key for a note on each of some columns."""

_NO_ANSWER = re.compile(
    r"refus\w+|declined?|(do ?n.?t|do not) know|dk|(no|not) (answer|applicable|asked)\w*|n/?a|missing|prefer not.*"
)
_STEP = re.compile(
    r"\W*(\d+\W*)?((very|strongly|somewhat|slightly|fairly|quite|rather|extremely|completely|mostly|almost|a|not|too"
    r"|at|all|much|neither|tend|to|of|the)\s+)*"
    r"((dis)?(agree|satisfied|approve)|(un)?(likely|happy|important)|neutral|undecided|never|rarely|seldom|sometimes"
    r"|occasionally|often|usually|frequently|always|daily|weekly|monthly|yearly|none|all|little|some|most|lot|mild"
    r"|moderate(ly)?|severe|low(er|est)?|mid(dle)?|medium|high(er|est)?|poor|bad|fair|average|good|excellent|worse"
    r"|same|better|less|more|small|large|very|somewhat|slightly|extremely|primary|secondary|tertiary)\b"
    r"|\W*\d[\d.,]*\W*($|\d|to |or |and )"  # A bare number, or a band such as 18 to 24.
)
_STEPS_KNOWN = 0.6
"""The share of the labels that must be usual words of a scale. A list of names holds one or two by chance."""


def is_no_answer(label: str) -> bool:
    return bool(_NO_ANSWER.fullmatch(label.casefold()))


def is_scale(labels: Sequence[str]) -> bool:
    """Words in the order of the alphabet were numbered by a program, such as Stata's encode."""
    if list(labels) == sorted(labels) and all(label[:1].isalpha() for label in labels):
        return False
    steps = [bool(_STEP.match(label.casefold())) for label in labels if not is_no_answer(label)]
    return len(steps) > 2 and sum(steps) >= _STEPS_KNOWN * len(steps)


def partly_labelled(name: str, cells: pd.Series, labels: Mapping[Any, str]) -> str:
    """A note, if any of the labelled values occur."""
    seen = [f"{str(code).removesuffix('.0')} ({label})" for code, label in labels.items() if (cells == code).any()]
    note = f"Only some values of {name} have labels: {listing(seen, 5)}. Give any that are blanks to na."
    return note if seen else ""


def with_labels(
    frame: pd.DataFrame, labels: Mapping[str, Mapping[Any, str]], measures: Mapping[str, str]
) -> pd.DataFrame:
    """A column becomes a factor if all its values have labels. One label such as "refused" leaves a number a number."""
    remarks, undeclared = {}, []
    for name, known in labels.items():
        # Stata's .a to .z can have labels too, and are blanks by now.
        codes = sorted(code for code in known if isinstance(code, str) == (frame[name].dtype.kind == "O"))
        if frame[name].dropna().isin(codes).all():
            levels = list(dict.fromkeys(known[code] for code in codes))
            frame[name] = pd.Categorical(frame[name].map(known), levels, measures.get(name) == "ordinal")
            undeclared += [name] * (measures.get(name) != "ordinal")
        elif remark := partly_labelled(name, frame[name], {code: known[code] for code in codes}):
            remarks[name] = remark
    frame.attrs |= {LABELLED: undeclared, REMARKS: remarks}
    return frame
