import pytest

from crayonrails.errors import BadInput
from crayonrails.messages import Limits, Setup
from server_stub.game_config import SetupResolver


def test_a_setup_overrides_the_servers_rule_in_any_spelling_but_not_its_own():
    resolver = SetupResolver(Limits(), "simple", {"start_cash": 60})
    assert resolver.resolve(Setup(rules={"Start Cash": 70})).board.rules.start_cash == 70
    with pytest.raises(BadInput, match="start_cash is given twice"):
        resolver.resolve(Setup(rules={"Start Cash": 70, "start_cash": 80}))
