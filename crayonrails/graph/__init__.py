"""The board as arrays, and the distance kernels that the kit, the maps and the agent share."""
