"""The folder of logs, and what else a server keeps there so that its games outlive it."""
