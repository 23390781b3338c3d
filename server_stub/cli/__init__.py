"""The commands that need the server or its page. Each imports the rest when it runs, so that `--help` stays quick."""

from server_stub.cli import match, play, replay, serve

COMMANDS = [match.match, play.play, replay.replay, serve.serve]
