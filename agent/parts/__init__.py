"""The parts of a planning bot, and how they are put together. Each part is a router, knowledge or a chooser."""
