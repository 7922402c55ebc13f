"""A project's settings in one JSON column, and with each model the settings that it was trained with"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

NUMBERS = "candidates_shown", "retrain_after_decisions", "retrain_after_minutes", "blind_percent"
COLUMNS: dict[str, type[sa.types.TypeEngine[Any]]] = {
    **dict.fromkeys((*NUMBERS, "window", "dimensions"), sa.Integer),
    **dict.fromkeys(("needs_review", "gram_schmidt"), sa.Boolean),
    **dict.fromkeys(("queue_order", "method", "encoder", "reduction", "features", "association"), sa.Text),
}


def upgrade() -> None:
    # SQLite adds a column that cannot be null only if it has a default.
    op.add_column("projects", sa.Column("settings", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("models", sa.Column("trained_with", sa.JSON(), nullable=False, server_default="{}"))
    connection = op.get_bind()

    old = [sa.column(name, kind) for name, kind in COLUMNS.items()]
    projects = sa.table("projects", sa.column("id"), sa.column("settings", sa.JSON), *old)
    for row in connection.execute(sa.select(projects.c.id, *old)).mappings().all():
        settings = {name: row[name] for name in COLUMNS}
        connection.execute(sa.update(projects).filter_by(id=row["id"]).values(settings=settings))
    for name in COLUMNS:
        op.drop_column("projects", name)

    models = sa.table("models", sa.column("method"), sa.column("trained_with", sa.JSON))
    for label in connection.scalars(sa.select(models.c.method).distinct()).all():
        connection.execute(sa.update(models).filter_by(method=label).values(trained_with=_told_by(label)))


def _told_by(label: str) -> dict[str, Any]:
    """The settings in a label such as "bollegala (svd, context)". No label gives a window or dimensions."""
    method, _, details = label.partition(" (")
    details = details.removesuffix(")")
    if method in ("default", "encoder"):
        return {"method": method, "encoder": details}
    if method == "bollegala":
        reduction, *variants = details.split(", ")
        return {
            "method": method,
            "reduction": reduction,
            "features": "context" if "context" in variants else "characters",
            "gram_schmidt": "no Gram–Schmidt" not in variants,
        }
    if method in ("spelling", "word-spaces"):
        return {"method": method}
    return {"method": method, "association": details}
