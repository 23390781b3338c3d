"""A walk with its loops cut out."""


class Trail:
    def __init__(self) -> None:
        self.places: list[int] = []
        self.index: dict[int, int] = {}
        """Of each of `places`."""

    def reach(self, place: int) -> None:
        if place in self.index:
            while self.places[-1] != place:
                del self.index[self.places.pop()]
        else:
            self.index[place] = len(self.places)
            self.places.append(place)
