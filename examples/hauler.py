from collections.abc import Iterator

from crayonrails import Action, Bot, City, Demand, Discard, Drop, EndTurn, PickUp, Place, Upgrade, View


class Hauler(Bot):
    """Hauls one load at a time, and joins the major cities once it is rich."""

    def __init__(self, upgrade_above: int = 100) -> None:
        self.upgrade_above = upgrade_above
        self.job: tuple[City, Demand] | None = None

    def act(self, view: View) -> Action:
        return next(action for action in self.candidates(view) if action and view.is_legal(action))

    def candidates(self, view: View) -> Iterator[Action | None]:
        """The actions worth trying, best first. Some may be illegal or None."""
        for delivery in view.deliveries():
            self.job = None
            yield delivery
        if not self.job or not view.position.turn.acted:
            self.job = best_job(view)
        if not self.job:
            yield from (Discard(), EndTurn())
            return
        source, demand = self.job
        if view.me.at is None and (link := view.route(source)) and not link.price:
            yield Place(source.at)
        yield from (Drop(good) for good in view.me.loads if good != demand.good)
        if demand.good not in view.me.loads:
            yield PickUp(demand.good)
        stop = demand.city if demand.good in view.me.loads else source
        route = view.train_route(stop) or view.route(stop)
        yield view.next_move(route)
        yield view.next_build(route)
        if view.me.cash > view.position.cash_to_win and len(view.joined_majors()) < view.board.rules.majors_to_win:
            links = [link for major in view.board.majors if (link := view.route(major)) and link.price]
            yield view.next_build(min(links, key=lambda link: link.price, default=None))
        if view.me.cash > self.upgrade_above:
            yield from map(Upgrade, view.train.upgrades[:1])
        yield EndTurn()


def best_job(view: View) -> tuple[City, Demand] | None:
    """The haul that earns most per step, among those whose track the bot can afford."""
    rate = {}
    for demand in (demand for card in view.hand for demand in card):
        aboard = demand.good in view.me.loads
        for source in view.board.sources[demand.good] if aboard or view.position.chips[demand.good] else ():
            stop = demand.city if aboard else source
            first = view.train_route(stop) if view.me.at else view.route(stop)
            second = view.route(demand.city, start=stop)
            if first and second and (price := first.price + second.price) <= view.me.cash:
                rate[source, demand] = (demand.payout - price / 2) / (first.steps + second.steps + 10)
    return max(rate, key=rate.__getitem__, default=None)
