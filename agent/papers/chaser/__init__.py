"""Moving-target search: four ways to catch a target, and a chooser that sends track after a rival's railhead."""
