"""A person's queue can be narrowed to a branch"""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    with op.batch_alter_table("queue_choices") as table:
        table.add_column(sa.Column("branch_id", sa.Integer))
        table.create_foreign_key(
            "fk_queue_choices_branch_id", "concepts", ["branch_id"], ["id"], ondelete="SET NULL"
        )
