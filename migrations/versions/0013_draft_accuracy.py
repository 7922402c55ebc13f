"""How often a model's first draft is right"""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("models", sa.Column("draft_top1", sa.Double))
