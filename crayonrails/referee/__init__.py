"""The referee. It does no I/O: an action either gives events, or raises a `Refusal` and changes nothing."""
