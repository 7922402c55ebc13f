"""Background work. `running` does one job, `worker` runs them all on DBOS, `supervisor` keeps it alive."""
