"""Redraw both machines in docs/design.md from their tables: `uv run python -m scripts.machines`."""

import re
from pathlib import Path

from domain.core.model.actors import Role
from domain.payments.model.settlements import RULES, Effect, State
from domain.payments.model.transfers import TRANSFER_EDGES

PAGE = Path(__file__).parents[1] / "docs" / "design.md"


def settlement_edges() -> list[str]:
    edges = []
    for (source, target), (roles, effect) in RULES.items():
        who = " or ".join(role for role in Role if role in roles)
        money = "" if effect is Effect.NONE else f" ({effect})"
        edges.append(f"{'[*]' if source is State.NEW else source} --> {target}: {who}{money}")
    return edges


def transfer_edges() -> list[str]:
    edges = [f"{source} --> {target}: {when}" for (source, target), when in TRANSFER_EDGES.items()]
    return ["[*] --> initiated", *edges]


def redrawn(page: str) -> str:
    diagrams = iter((settlement_edges(), transfer_edges()))
    return re.sub(
        r"(stateDiagram-v2\n)[^`]*",
        lambda found: found[1] + "".join(f"    {edge}\n" for edge in next(diagrams)),
        page,
    )


if __name__ == "__main__":
    PAGE.write_text(redrawn(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
