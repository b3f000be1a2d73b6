import logging
from dataclasses import dataclass

import pytest

import faulty_learner
from support import chain, command, saved
from tetradauto import InternalError, SearchError, discover, fit
from tetradauto.runs import objectives


def test_our_own_fault_is_an_error_with_its_traceback_and_loses_no_trial(monkeypatch, tmp_path):
    @dataclass(frozen=True)
    class Faulty(objectives.RefineJob):
        def run(self, problem, deadline):
            return {}["no such key"]

    with monkeypatch.context() as patch:
        patch.setattr(objectives, "RefineJob", Faulty)
        with pytest.raises(InternalError, match=r"(?s)KeyError.*Traceback.*line \d+, in run"):
            discover(chain(), algorithms="order", trials=2, out=tmp_path)
    before = (tmp_path / "journal.jsonl").read_text()
    assert len(discover(chain(), algorithms="order", trials=2, out=tmp_path, resume=True).trials) == 2
    assert (tmp_path / "journal.jsonl").read_text() == before


@pytest.mark.parametrize(("fault", "kept"), [("raises", 'raise ArithmeticError("no good")'), ("dies", "my last words")])
def test_a_learners_failure_keeps_its_details_out_of_the_message_and_in_the_log(monkeypatch, caplog, fault, kept):
    faulty_learner.register(monkeypatch, fault)
    with caplog.at_level(logging.DEBUG, "tetradauto"), pytest.raises(SearchError) as error:
        fit(chain(), fault)
    assert kept not in str(error.value) and kept in error.value.__notes__[0] and kept in caplog.text


def test_verbose_logs_stages_and_trials(tmp_path):
    done = command("discover", saved(chain(), tmp_path), "--trials", 1, "--verbose", cwd=tmp_path)
    assert "Weighing each edge" in done.stderr and "Trial 1, order" in done.stderr and "Trial 1" not in done.stdout
