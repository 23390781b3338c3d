"""Points of visibility as a router, with qualitative regions to describe its routes."""
