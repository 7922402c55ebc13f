"""Whether a translation was picked, edited or typed"""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("changes", sa.Column("wording", sa.String(20)))
    op.add_column("changes", sa.Column("typed_characters", sa.Integer))
