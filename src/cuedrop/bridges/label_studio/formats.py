"""Projects, queries and answers as Label Studio spells them."""

from collections.abc import Callable, Sequence
from datetime import datetime
from html import escape
from typing import Any

from cuedrop.bridges.label_studio.api import Json
from cuedrop.projects import MAX_NOTE, Card, Guide, Reply, Settings

# By default a skipped task goes on to other users, whose answers would overrun the budget.
SKIPS_END_A_TASK = {"skip_queue": "IGNORE_SKIPPED"}

_TITLE_LENGTH = 50
_HOTKEYS = 9
_WHY_HIDDEN = (
    "Some attributes are left out of some rows, so that the model learns from the others too. "
    "Your answers train a model, and are no decision about anyone."
)


def project_json(name: str, marker: str, settings: Settings) -> Json:
    """The marker stands in both title and description, so that either may be edited."""
    title = (settings.guide.title or name)[: _TITLE_LENGTH - len(marker) - 1]
    return {
        "title": f"{title} {marker}",
        "description": f"Filled by cuedrop, which finds this project by its mark: {marker}",
        "label_config": _config(settings.classes),
        "expert_instruction": _instructions(settings.guide),
        "show_instruction": True,
        **SKIPS_END_A_TASK,
    }


def task_json(ticket: str, series: str, card: Card, guide: Guide) -> Json:
    """A hidden attribute is not sent at all."""
    fields = {}
    for name, text in card.display.items():
        with_unit = f"{text} {guide.units.get(name, '')}".rstrip()
        fields[name] = "(missing)" if card.shown[name] is None else with_unit
    return {"data": {"query_id": ticket, "series": series, "fields": fields}}


def ticket_of(task: Json) -> str:
    return str(task["data"].get("query_id"))


def series_of(task: Json) -> str:
    return str(task["data"].get("series") or "")


def created_at(task: Json) -> float | None:
    """In seconds since 1970."""
    return datetime.fromisoformat(at).timestamp() if (at := task.get("created_at")) else None


def choice_of(annotation: Json) -> str | None:
    """What was chosen, which the server does not hold to the classes. None is a skip."""
    choices = [] if annotation["was_cancelled"] else _values(annotation, "label", "choices")
    return " + ".join(choices) or None


def reply_of(
    annotation: Json, series: str, name_of: Callable[[int], str], classes: Sequence[str]
) -> Reply:
    """It is the last editor's. A choice that is none of the classes counts as a skip."""
    labels: dict[str | None, str] = {_as_choice(label): label for label in classes}
    author = _user(annotation["completed_by"])
    editor = _user(annotation.get("updated_by", author))
    if user := editor or author:
        key, name = str(user), name_of(user)
    else:  # Nothing tells one deleted account from another, so no two answers are taken for one's.
        key = f"annotation {annotation['id']}"
        name = f"Deleted Label Studio user ({key})"
    return Reply(
        user=key,
        name=name,
        signed=editor is not None and editor == author,
        series=series,
        number=annotation["id"],
        label=labels.get(choice_of(annotation)),
        seconds=annotation.get("lead_time"),
        note="\n".join(_values(annotation, "note", "text"))[:MAX_NOTE],
    )


def _user(user: Json | int | None) -> int | None:
    """A number in a list of tasks, an object in a single one, and null for a deleted account."""
    return user["id"] if isinstance(user, dict) else user


def _values(annotation: Json, control: str, key: str) -> list[str]:
    values: list[Any] = []
    for result in annotation.get("result") or ():
        match result:
            case {"from_name": name, "value": dict(value)} if name == control and key in value:
                values += value[key] if isinstance(value[key], list) else [value[key]]
    return list(map(str, values))


def _config(classes: Sequence[str]) -> str:
    choices = ""
    for key, label in enumerate(classes, start=1):
        hotkey = f' hotkey="{key}"' if key <= _HOTKEYS else ""
        choices += f'    <Choice value="{escape(_as_choice(label))}"{hotkey}/>\n'
    return (
        "<View>\n"
        '  <Table name="row" value="$fields"/>\n'
        '  <Choices name="label" toName="row" choice="single-radio" required="true"'
        ' showInline="true">\n'
        f"{choices}"
        "  </Choices>\n"
        '  <TextArea name="note" toName="row" placeholder="Note (optional)" rows="2"'
        ' maxSubmissions="1"/>\n'
        "</View>"
    )


def _as_choice(label: str) -> str:
    # Label Studio reads `$word` as a variable. An invisible joiner keeps it text.
    return label.replace("$", "$\N{WORD JOINER}")


def _instructions(guide: Guide) -> str:
    meanings = [*guide.classes.items(), *guide.descriptions.items()]
    paragraphs = [
        *guide.guidelines.split("\n\n"),
        *(f"{name}: {text}" for name, text in meanings),
        _WHY_HIDDEN,
    ]
    return "".join(f"<p>{escape(text)}</p>" for text in paragraphs if text)
