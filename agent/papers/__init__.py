"""Planners that follow published methods. Each package is named after its bot."""
