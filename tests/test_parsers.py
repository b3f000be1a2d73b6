"""Whatever a file holds, our parsers end in a result or an InputError."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import table_of
from tetradauto import InputError, read_graph, read_knowledge
from tetradauto.knowledge.constraints import bind

SAMPLES = {
    "knowledge": "/knowledge\naddtemporal\n1* a b\n2 c\nforbiddirect\nb c\nrequiredgroup\na\nc d*\n",
    "probable": "from,to,probability\na,b,0.5\nb,c,1\n",
    "graph": "Graph Nodes:\na;b;(c)\n\nGraph Edges:\n1. a --> b [a --> b]:0.8\n2. c o-> b\n",
    "dagitty": 'dag {\na [pos="1,2"]\n{a "b c"} -> d <-> e\n}',
    "covariance": "/covariance\n40\na b c\n1\n.5 1\n.2 .3 1\n",
    "table": "a;b;c\n" + "".join(f"{i},5;{'uvw'[i % 3]};{i * i % 7}\n" for i in range(14)),
}
PIECES = st.sampled_from(
    [*'\n\r\t "*,;-.0(){}[', "1e999", "nan", "²", "9" * 30, "//", "\x00", "Graph Nodes:", "requiredirect"]
) | st.text(max_size=3)
EDITS = st.lists(st.tuples(st.integers(0, 150), st.integers(0, 6), PIECES), max_size=5)


@pytest.mark.parametrize("kind", SAMPLES)
def test_damaged_files(tmp_path, kind):
    def parse(text):
        (path := tmp_path / "file").write_text(text, errors="replace", newline="")
        if kind in ("knowledge", "probable"):
            return bind(read_knowledge(path), ["a", "b", "c", "d1", "d2"])
        return read_graph(path) if kind in ("graph", "dagitty") else table_of(path)

    @settings(max_examples=400)
    @given(EDITS)
    def damage(edits):
        text = SAMPLES[kind]
        for place, length, piece in edits:
            at = place % (len(text) + 1)
            text = text[:at] + piece + text[at + length :]
        with contextlib.suppress(InputError):
            parse(text)

    assert parse(SAMPLES[kind])
    damage()
