"""Which cues a person relies on, judged from their past decisions."""

from cuedrop.audit.decisions import audit_decisions
from cuedrop.audit.findings import Audit, Band, Finding, Reliance, Share

__all__ = ["Audit", "Band", "Finding", "Reliance", "Share", "audit_decisions"]
