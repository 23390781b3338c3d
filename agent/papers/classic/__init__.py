"""The planner of the course project "Empire Builder Game Agent"."""
