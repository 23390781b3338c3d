"""A planner that decides on three levels by editable rules, and the offline Q-learning that rewrites them."""
