"""An audit as HTML. Its bars are plain boxes, so names in any script display and stay text."""

from pathlib import Path

from cuedrop.audit import Audit
from cuedrop.audit.findings import MODEL_NAMES
from cuedrop.reports.page import PALETTE, render
from cuedrop.tables import replacing


def save_audit(audit: Audit, path: Path) -> None:
    with replacing(path) as temporary:
        temporary.write_text(_render("audit.html", audit), encoding="utf-8")


def audit_fragment(audit: Audit) -> str:
    return _render("audit_notebook.html", audit)


def _render(template: str, audit: Audit) -> str:
    return render(template, audit=audit, models=MODEL_NAMES, palette=PALETTE)
