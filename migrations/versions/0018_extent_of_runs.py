"""Whether a run is a full one, an update or a quick ranking"""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("extent", sa.String(20), nullable=False, server_default="full"))
