"""The hierarchical task network (HTN), which turns a plan into the actions of a turn."""
