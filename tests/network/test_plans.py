import pytest

from crayonrails.errors import BadInput
from crayonrails.messages import Limits, Setup
from server_stub.plans import Planner


def test_a_setup_overrides_the_servers_rule_in_any_spelling_but_not_its_own():
    planner = Planner(Limits(), "simple", {"start_cash": 60})
    assert planner.plan(Setup(rules={"Start Cash": 70})).board.rules.start_cash == 70
    with pytest.raises(BadInput, match="start_cash is given twice"):
        planner.plan(Setup(rules={"Start Cash": 70, "start_cash": 80}))
