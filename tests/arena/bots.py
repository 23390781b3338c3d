"""Bots that misbehave, and a quick one."""

import faulthandler
import multiprocessing
import os
import re
import time
from pathlib import Path

from crayonrails import Bot, EndTurn, Move


class Idle(Bot):
    def act(self, view):
        return EndTurn()


class Chatty(Idle):
    def act(self, view):
        print("chatter")
        return EndTurn()


class Careless(Idle):
    def act(self, view):
        return EndTurn() if view.refusal else Move(((0, 0), (1, 0)))


class Raises(Idle):
    def act(self, view):
        return 1 / (3 - view.position.round) and EndTurn()


class Unbuildable(Idle):
    def __init__(self):
        raise KeyError("no such setting")


class Exits(Idle):
    def act(self, view):
        return os._exit(7) if view.position.round == 3 else EndTurn()


class ExitsWhenMade(Idle):
    def __init__(self):
        os._exit(7)


class Segfaults(Idle):
    def act(self, view):
        faulthandler._sigsegv()


class Stalls(Idle):
    def act(self, view):
        time.sleep(1000)


class StallsInC(Idle):
    """It holds the interpreter's lock, so no Python thread could stop it."""

    def act(self, view):
        re.match("(a+)+b", "a" * 99)


class Slow(Idle):
    def act(self, view):
        time.sleep(0.3)
        return EndTurn()


class HasChildren(Idle):
    def __init__(self):
        child = multiprocessing.Process(target=int)
        child.start()
        child.join()


class RaisesOddly(Idle):
    def act(self, view):
        raise ValueError("\udce9")


class DiesOnce(Idle):
    """As if the system had killed its process."""

    def __init__(self, mark):
        self.mark = Path(mark)

    def act(self, view):
        if not self.mark.exists():
            self.mark.touch()
            os._exit(9)
        return EndTurn()
