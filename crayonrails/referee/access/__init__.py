"""The right of access: limits at each city and ferry (R29, R30), and the rule against walls (R56)."""
