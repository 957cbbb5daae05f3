"""The keyword options that the public functions share. The command line has the same ones."""

from typing import Any, Literal, TypedDict

Direction = Literal["follower-leader", "leader-follower"]
InputKind = Literal["links", "histogram", "values"]
EngineName = Literal["auto", "graph-tool", "native", "dask", "gpu"]


class ReadOptions(TypedDict, total=False):
    """How to read an input. A column is given by name, or by position from 1."""

    follower: str | int | None
    leader: str | int | None
    direction: Direction | None
    input: InputKind | None
    weight: str | int | None
    names: Any  # a path, a table or a dict
    mutual: bool
    encoding: str | None
