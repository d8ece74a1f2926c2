import pytest

from cuedrop import CuedropError, Project
from cuedrop.projects import read_guide

TOO_DEEP = "more than 20 deep"
FILES = {
    "lists": ("x = " + "[" * 3000 + "]" * 3000, TOO_DEEP),
    "tables": ("x = " + "{a = " * 3000 + "1" + "}" * 3000, TOO_DEEP),
    "dots": ("income" + ".a" * 1500 + " = 1", TOO_DEEP),
    "digits": ("income = " + "9" * 5000, "5000 digits"),
}


@pytest.mark.parametrize(("text", "words"), FILES.values(), ids=FILES)
def test_an_outlandish_guide_or_statement_is_refused(text, words, loans, cli, tmp_path):
    (file := tmp_path / "file.toml").write_text(f"[yes]\n{text}")
    with pytest.raises(CuedropError, match=words):
        read_guide(file)
    Project.create(project := tmp_path / "a.cuedrop", loans, ["no", "yes"]).close()
    outcome = cli("cues", project, file, "--annotator", "kim")
    assert (outcome.code, words in outcome.err) == (2, True)
