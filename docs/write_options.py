"""Writes the declared options into docs/usage.md and into R's help for discover() and fit(). Run it after a change."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path

from tetradauto.data.options import TableOptions
from tetradauto.options import Option, declared_in
from tetradauto.runs.options import DISCOVER_OPTIONS, FIT_OPTIONS, FitOptions, RunOptions, SearchOptions

ROOT = Path(__file__).parents[1]
GROUPS = {
    "For `discover` and `fit`": declared_in(RunOptions, TableOptions),
    "For `discover`": declared_in(SearchOptions),
    "For `fit`": declared_in(FitOptions),
}


def markdown() -> Iterator[str]:
    for title, declared in GROUPS.items():
        yield f"\n| {title} | Default | Meaning |\n|---|---|---|"
        for name, each in declared.items():
            flag = "--" + name.replace("_", "-")
            off = each.opposite or f"--no-{flag[2:]}"
            shown = f"{flag}`, `{off}" if each.default is True else f"{flag} {each.metavar}" if each.metavar else flag
            default = f"`{flag}`" if each.default is True else each.default or ""
            if each.form != "none":
                yield f"| `{shown}` | {default} | {each.help} |"


def r_usage() -> dict[str, str]:
    """Each function's arguments, as its source has them."""
    return dict(re.findall(r"(?ms)^(discover|fit) <- function\((.*?)\) \{", (ROOT / "r/search.R").read_text()))


def rd(declared: Mapping[str, Option]) -> Iterator[str]:
    usage = {name: " ".join(arguments.split()) for name, arguments in r_usage().items()}
    named = set(re.findall(r"(\w+) =", " ".join(usage.values())))
    yield "\\usage{"
    for name, arguments in usage.items():
        yield textwrap.fill(f"{name}({arguments})".replace(" = ", "\0"), 80, subsequent_indent="  ").replace(
            "\0", " = "
        )
    yield "}\n\\arguments{"
    yield "\\item{data}{A data frame, or the path of a table. Factors are categories, and ordered factors are ratings.}"
    yield "\\item{algorithm}{Its name; see \\code{\\link{list_algorithms}}.}"
    texts = {name: re.sub(r"([%{}\\])", r"\\\1", each.help) for name, each in declared.items()}
    yield from (f"\\item{{{name}}}{{{text}}}" for name, text in texts.items() if name in named)
    further = "".join(f"\n\n\\code{{{name}}}: {text}" for name, text in texts.items() if name not in named)
    yield f"\\item{{...}}{{Further options and, for \\code{{fit}}, the algorithm's settings.{further}}}\n}}"


def pages() -> dict[Path, str]:
    """Each file as it should be. Only what lies between its two marks is written here."""
    parts = {ROOT / "docs/usage.md": markdown(), ROOT / "man/discover.Rd": rd(DISCOVER_OPTIONS | FIT_OPTIONS)}
    found = {}
    for path, lines in parts.items():
        before, _, after = re.split(
            r"(?s)(?<=docs/write_options\.py)(.*?)\n(?=[^\n]*End of the options)", path.read_text()
        )
        ending = " -->" if path.suffix == ".md" else ""
        found[path] = "\n".join([before + ending, *lines, "", after])
    return found


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
