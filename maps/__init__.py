"""The shipped boards, and the tools that generate, check and draw boards and decks."""
