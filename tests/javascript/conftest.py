import pytest

import ot_agents


@pytest.fixture(scope="session")
def duel(tmp_path_factory):
    out = tmp_path_factory.mktemp("duel") / "duel.wasm"
    return ot_agents.export("pretrained", out, game="hvt-duel")
