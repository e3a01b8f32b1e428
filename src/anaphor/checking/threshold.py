"""How sure the model must be to flag a pronoun."""

from anaphor.errors import AnaphorError


def as_share(threshold: float) -> float:
    """From 0 to 1. A confidence is never below 50, so a threshold up to 1 can only be a share."""
    if not 0 <= threshold <= 100:
        raise AnaphorError(f"the threshold must be between 0 and 100, not {threshold}")
    return threshold if threshold <= 1 else threshold / 100
