"""Pages and the REST API. A handler loads, authorises and delegates, and holds no rules."""
