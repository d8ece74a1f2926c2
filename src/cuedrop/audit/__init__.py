"""Which cues a person relies on, judged from their past decisions."""

from cuedrop.audit.decisions import audit_decisions
from cuedrop.audit.findings import Audit, Finding, Share

__all__ = ["Audit", "Finding", "Share", "audit_decisions"]
