"""Limits for the processes in which workbooks and documents are read."""

import sys


def confine(memory_bytes: int, cpu_seconds: int) -> None:
    """A lower limit that the system has set stays, since a process may not raise it."""
    if sys.platform != "linux":
        return
    import resource

    wanted = {resource.RLIMIT_AS: memory_bytes, resource.RLIMIT_CPU: cpu_seconds, resource.RLIMIT_CORE: 0}
    for kind, limit in wanted.items():
        _, highest = resource.getrlimit(kind)
        resource.setrlimit(
            kind, (limit if highest == resource.RLIM_INFINITY else min(limit, highest), highest)
        )
