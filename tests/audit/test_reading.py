import polars as pl
import pytest

from cuedrop import CuedropError, audit_decisions

AGES = list(range(20, 60))
SAID = ["approve" if age > 40 else "decline" for age in AGES]


def test_outcomes_in_other_words_need_a_mapping(cli, tmp_path):
    repaid = ["Yes" if age > 35 else "no" for age in AGES[:30]] + ["open"] * 10
    table = pl.DataFrame({"age": AGES, "said": SAID, "repaid": repaid})
    table.write_csv(path := tmp_path / "decisions.csv")
    command = ["audit", path, "--label", "said", "--truth", "repaid"]
    assert "--map no=approve" in cli(*command).err
    assert cli(*command, "--map", "yes=approve,no=decline,open=").code == 0
    mapping = {"yes": "approve", "no": "decline", "open": None}
    (found,) = audit_decisions(path, label="said", truth="repaid", mapping=mapping)
    assert found.accuracy.value == pytest.approx(25 / 30)
    with pytest.raises(CuedropError, match="name their column"):
        audit_decisions(path, label="said", mapping=mapping)


def test_a_class_that_looks_like_a_gap_counts_in_a_list_and_is_pointed_out_in_a_column():
    said = SAID[:30] + ["N/A"] * 8 + [None] * 2
    assert audit_decisions({"age": AGES}, label=said)[0].answers == 38
    with pytest.warns(UserWarning, match="8 decisions, such as 'N/A', were taken for gaps"):
        assert audit_decisions({"age": AGES, "said": said}, label="said")[0].answers == 30
