"""Looks ahead: plays each option forward in rollouts, and races the options on the same sampled cards."""
