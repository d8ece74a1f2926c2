"""Every command, route and method that reads a table tells the same about the same file."""

import warnings

import polars as pl
import pytest

from cuedrop import Project, audit_decisions, read_table
from cuedrop.scoring import predict_file
from tests.web import conftest as web

loans, serve = web.loans, web.serve

FIRST = {"ref": [f"A{n}" for n in range(40)], "x": [n % 20 for n in range(40)]}
SAID = ["approve" if x > 9 else "decline" for x in FIRST["x"]]
TITLE = "above line 3 was skipped as a title"
OF_THE_FILE = ["is not UTF-8", "line 4: 'kg' was left out"]
OF_THE_CELLS = ["'old' in column 'x' is not a number", "The number -200 lies far from the others"]


def rows(prefix):
    xs = [*FIRST["x"][:30], -200, -200, "old"]
    return [(f"{prefix}{n}", f"Zoë {n}", str(x), SAID[n]) for n, x in enumerate(xs)]


def save(path, prefix):
    lines = ["Week 12", "", "ref,name,x,said", ",,kg,", *map(",".join, rows(prefix))]
    path.write_bytes("\n".join(lines).encode("cp1252"))
    return path


@pytest.fixture
def served(serve):
    served = serve(FIRST, id_column="ref")
    served.project.import_answers({"ref": FIRST["ref"], "said": SAID}, label="said")
    return served


@pytest.fixture
def files(tmp_path):
    """A file about new rows, and one about the project's own."""
    return {"NEW": save(tmp_path / "new.csv", "B"), "KNOWN": save(tmp_path / "known.csv", "A")}


def assert_each_once(told, of_cells):
    assert [told.count(words) for words in OF_THE_FILE] == [1, 1]
    assert [told.count(words) for words in OF_THE_CELLS] == [of_cells, of_cells]


@pytest.mark.parametrize(
    ("command", "reads_x"),
    [
        ("inspect NEW", True),
        ("add PROJECT NEW", True),
        ("predict PROJECT NEW --out OUT", True),
        ("audit NEW --label said", True),
        ("outcomes PROJECT KNOWN --label said", False),
        ("import PROJECT KNOWN --label said", False),
        ("invite PROJECT --from NEW", False),
    ],
)
def test_a_command(served, files, cli, tmp_path, command, reads_x):
    paths = files | {"PROJECT": served.project.path, "OUT": tmp_path / "out.csv"}
    outcome = cli(*(paths.get(word, word) for word in command.split()))
    assert (outcome.code, outcome.err.count(TITLE)) == (0, 1)
    assert_each_once(outcome.err, reads_x)


def test_a_list_of_fixed_rows(files, cli, tmp_path):
    pl.DataFrame(FIRST).write_csv(tmp_path / "first.csv")
    flags = "--classes", "a,b", "--id", "ref", "--port", 0, "--fixed-rows", files["NEW"]
    outcome = cli("label", tmp_path / "first.csv", *flags)
    assert ("no row 'B0'" in outcome.err, outcome.err.count(TITLE)) == (True, 1)
    assert_each_once(outcome.err, True)


@pytest.mark.parametrize(("route", "file"), [("rows", "NEW"), ("outcomes", "KNOWN")])
@pytest.mark.filterwarnings("ignore::cuedrop.tables.TableWarning")
def test_an_upload(served, files, route, file):
    reply = served.client("owner").post(
        f"/api/owner/{route}?name=week.csv&label=said", content=files[file].read_bytes()
    )
    told = "\n".join(reply.json()["warnings"])
    assert (told.count(TITLE), "cuedrop-" in told) == (1, False)
    assert_each_once(told, route == "rows")


@pytest.mark.parametrize(
    "door", ["read_table", "create", "add_rows", "predict_file", "audit", "outcomes", "import"]
)
def test_a_function(served, files, tmp_path, door):
    project, new, known = served.project, files["NEW"], files["KNOWN"]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        {
            "read_table": lambda: read_table(new),
            "create": lambda: Project.create(tmp_path / "b.cuedrop", new, ["a", "b"]).close(),
            "add_rows": lambda: project.add_rows(new),
            "predict_file": lambda: predict_file(project.model, new, tmp_path / "out.csv"),
            "audit": lambda: audit_decisions(new, label="said"),
            "outcomes": lambda: project.add_outcomes(known, label="said"),
            "import": lambda: project.import_answers(known, label="said"),
        }[door]()
    told = "\n".join(str(warning.message) for warning in caught)
    assert_each_once(told, door not in ("outcomes", "import"))


@pytest.mark.parametrize("flags", [(), ("--decimal", ".")])
def test_a_folder_that_is_scored(served, cli, tmp_path, flags):
    frame = pl.DataFrame(rows("B"), ["ref", "name", "x", "said"], orient="row")
    for name in ("0.parquet", "1.parquet"):
        frame.write_parquet(tmp_path / "parts" / name, mkdir=True)
    arguments = "predict", served.project.path, tmp_path / "parts", "--out", tmp_path / "out.csv"
    assert "not a database" in cli(*arguments, "--query", "SELECT 1").err
    told = cli(*arguments, *flags).err
    assert [told.count(words) for words in OF_THE_CELLS] == [1, 1]
    assert "0.parquet, row 33: 'old'" in told
