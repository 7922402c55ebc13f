"""The estimated share of open terms that have an answer"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("models", sa.Column("answerable_share", sa.Double))
