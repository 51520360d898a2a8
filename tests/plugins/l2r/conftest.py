import pytest

from motorium.plugins.l2r.language.builtin.translator import BuiltInTranslator
from motorium.plugins.l2r.language.plan import make_plan
from motorium.plugins.l2r.language.translator import Context
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.dialect import QuadrupedDialect


@pytest.fixture(scope="session")
def body(dog):
    return Body.measure(dog)


@pytest.fixture(scope="session")
def plan(body):
    """The plan for the last of several instructions, each given after the one before."""

    def make(*texts):
        dialect = QuadrupedDialect(body)
        context = Context(dialect, dialect.idle)
        for text in texts:
            made = make_plan(text, BuiltInTranslator(), context)
            context = Context(dialect, made.stages[-1], (*context.history, made))
        return made

    return make
