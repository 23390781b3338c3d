"""Points of visibility: a router that runs in straight lines between waypoints, and names the land it crosses."""
