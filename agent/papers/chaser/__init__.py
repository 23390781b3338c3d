"""Moving-target search, and a chooser that uses it to cut off the end of a rival's line."""
