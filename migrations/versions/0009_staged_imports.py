"""With each import its parsed file, and how far the stored concepts are up to date with it"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("imports", sa.Column("staged_file_id", sa.Integer(), nullable=True))
    op.add_column("imports", sa.Column("finished_up_to", sa.Integer(), nullable=True))
