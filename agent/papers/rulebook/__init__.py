"""Three levels of command that decide by editable rules, and the offline learning that rewrites those rules."""
