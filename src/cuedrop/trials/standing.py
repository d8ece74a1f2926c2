"""Where a project's trial stands, and a finished one's result as the project's file keeps it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict

from cuedrop import __version__
from cuedrop.trials.comparison import Verdict
from cuedrop.trials.result import TrialResult

State: TypeAlias = Verdict | Literal["abandoned"]


class _Stored(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="strings")

    version: str
    verdict: State
    sentences: list[str]
    result: TrialResult


@dataclass(frozen=True, kw_only=True)
class Standing(TrialResult):
    """A result whose verdict and sentences are kept, and not worked out from its numbers."""

    needs: tuple[str, ...] = ()
    """While the trial runs, what it lacks in order to finish, in plain words."""
    _verdict: State
    _sentences: tuple[str, ...] = field(compare=False)

    @classmethod
    def of(
        cls, result: TrialResult, verdict: State, said: Sequence[str], needs: Sequence[str] = ()
    ) -> Self:
        found = {one.name: getattr(result, one.name) for one in fields(TrialResult)}
        return cls(**found, needs=tuple(needs), _verdict=verdict, _sentences=(*said, *needs))

    @classmethod
    def from_json(cls, details: Mapping[str, Any]) -> Self:
        stored = _Stored.model_validate(details)
        return cls.of(stored.result, stored.verdict, stored.sentences)

    @property
    def verdict(self) -> State:  # type: ignore[override]
        return self._verdict

    @property
    def sentences(self) -> list[str]:
        return list(self._sentences)

    def to_dict(self) -> dict[str, Any]:
        return {key: one for key, one in super().to_dict().items() if not key.startswith("_")}


def to_json(result: TrialResult, remarks: Sequence[str] = ()) -> dict[str, Any]:
    said = [*result.sentences, *remarks]
    stored = _Stored(version=__version__, verdict=result.verdict, sentences=said, result=result)
    return dict(json.loads(stored.model_dump_json()))
