import json

import pytest

from cuedrop import CuedropError, plan_trial
from cuedrop.cli import main

SMALL = {"answers": 30, "repeats": 5, "workers": 1, "arms": ["none", "rotate"]}


def test_a_huge_effect_needs_the_smallest_trial_and_a_tiny_one_is_out_of_reach(capsys):
    command = "plan-trial sample:wdbc --trial none,rotate --effect 0.9 --trial-answers 30 "
    command += "--repeats 5 --annotator expert --workers 1 --json"
    with pytest.raises(SystemExit, match="0"):
        main(command.split())
    assert json.loads(capsys.readouterr().out)["needed"] == {"answers": 30, "outcomes": 50}
    forecast = plan_trial("sample:wdbc", effect=0.002, annotators="expert", **SMALL)
    assert forecast.needed is None
    assert str(forecast).startswith("Even 30 answers and 1,600 held-out outcomes")
    assert max(forecast.sizes[0].power.values()) < 0.3


def test_a_forecast_of_three_arms_names_the_two_that_it_compares():
    forecast = plan_trial("sample:wdbc", **SMALL | {"arms": ["none", "rotate", "dropout"]})
    assert "between “rotate” and “none”" in str(forecast)


def test_a_backward_interview_is_forecast_to_hurt_a_small_trial(cli):
    command = "plan-trial sample:wdbc --trial adaptive,adaptive+interview --interview backward "
    command += "--trial-answers 20 --repeats 5 --workers 1 --json"
    [size] = json.loads(cli(*command.split()).out)["sizes"]
    assert size["difference"]["value"] < 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"effect": 5}, "0.05 for five points"),
        ({"design": "people", "people": 4}, "6 or more"),
        ({"interview": "frank"}, "No arm uses the statements"),
        ({"arms": ["none", "adaptive+interview"]}, "--interview frank"),
        ({"arms": ["none", "adaptive+interview"], "interview": "frnak"}, "Did you mean 'frank'"),
        ({"answers": 10}, "20 answers or more"),
        ({"arms": ["none", "adaptiv"]}, "Did you mean 'adaptive'"),
    ],
)
def test_a_plan_that_cannot_be_simulated_is_refused(options, message):
    with pytest.raises(CuedropError, match=message):
        plan_trial("sample:wdbc", **{**SMALL, **options})
