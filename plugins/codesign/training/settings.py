"""What `conf/config.yaml` may say."""

from typing import Annotated, Literal

from pydantic import Field

from motorium.core.fields import Name, Positive, Record

Count = Annotated[int, Field(ge=1, le=10**7)]


class Share(Record):
    """A space's part in the data and in the training."""

    first_shards: Count = 4
    shards: Annotated[float, Field(ge=0, le=10**4)] = 1
    surveys: Annotated[float, Field(ge=0, le=10**4)] = 0.5
    steps: Positive = 1.0


class Settings(Record):
    spaces: Annotated[dict[Name, Share], Field(min_length=1)]
    searches: Count
    rounds: Annotated[int, Field(ge=1, le=99)]
    steps: Count
    rows: Count
    learning_rate: Positive
    weight_decay: Annotated[float, Field(ge=0)]
    guidance: Annotated[float, Field(ge=0)]
    width: int
    layers: int
    seed: Annotated[int, Field(ge=0, lt=2**63)]
    compiled: bool
    device: Literal["auto", "cpu", "cuda"]
