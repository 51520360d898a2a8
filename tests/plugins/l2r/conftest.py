import pytest

from motorium.plugins.l2r.language.builtin.grammar import GrammarTranslator
from motorium.plugins.l2r.language.plan import make_plan
from motorium.plugins.l2r.language.translator import Context
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.dialect import QuadrupedDialect
from motorium.plugins.l2r.quadruped.rewards import Stage


@pytest.fixture(scope="session")
def body(dog):
    return Body.measure(dog)


@pytest.fixture(scope="session")
def plan(body):
    """The plan for the last of several instructions, each given after the one before."""

    def make(*texts):
        current = Stage(body.standing_torso)
        for text in texts:
            made = make_plan(text, GrammarTranslator(), Context(QuadrupedDialect(body), current))
            current = made.stages[-1]
        return made

    return make
