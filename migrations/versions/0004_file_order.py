"""An index for the queue in file order"""

from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_index("ix_concepts_in_file_order", "concepts", ["project_id", "side", "retired", "state", "id"])
