"""People's verdicts, the log of changes, and the replay that turns them into the dictionary."""
