import openpyxl

from cuedrop import Learner
from cuedrop.scoring import predict_file


def test_scored_ids_and_classes_stay_text_and_the_models_numbers_are_numbers(tmp_path):
    learner = Learner({"pay": [1, 2, 8, 9.5]}, ["2.1", "2.10"])
    learner.teach(range(4), ["2.1", "2.1", "2.10", "2.10"])
    (tmp_path / "new.csv").write_text("ref,pay\n1.1,1.50\n1.10,9\n")
    predict_file(learner.model, tmp_path / "new.csv", tmp_path / "out.xlsx")
    _, *lines = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert [line[:3] for line in lines] == [("1.1", 1.5, "2.1"), ("1.10", 9, "2.10")]
