import doctest
import subprocess
import sys

import pytest

import hyphexp
from tests.support import made_up_lines


def test_the_packages_example_holds():
    assert doctest.testmod(hyphexp) == (0, 3)


def test_from_a_list_to_saved_patterns(tmp_path):
    lines = made_up_lines(400)
    (tmp_path / "words.wlh").write_text("\n".join([*lines, "not a word"]), "utf-8")
    with pytest.warns(UserWarning, match="1 lines cannot be words"):
        words = hyphexp.read_list(tmp_path / "words.wlh", right_min=3, language="cs")
    assert hyphexp.cross_validate(words, "wortliste", folds=5).summary.counts.f_score() > 0.9
    found = hyphexp.tune(words, trials=14)
    assert len(found.trials) == 14
    patterns = hyphexp.train(words, found.settings)
    assert (patterns.margins.right, patterns.provenance.language) == (3, "cs")
    hyphexp.save(patterns, tmp_path / "mine.pat")
    assert hyphexp.read_patterns(tmp_path / "mine.pat").patterns == found.evaluation.whole.patterns


def test_the_library_loads_neither_hydra_nor_mlflow():
    script = (
        "import sys, hyphexp; assert 'numpy' not in sys.modules;"
        "[getattr(hyphexp, name) for name in hyphexp.__all__];"
        "print({'hydra', 'omegaconf', 'mlflow', 'matplotlib', 'skopt'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
