"""A scene's first impact, under one law or under all."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from numpy.typing import ArrayLike

from . import _core
from ._arguments import PathLike, file_name
from ._files import svg_of
from ._matrix_problem import vector_of
from ._result import Result
from ._scene import SceneLike, source_of


def laws() -> dict[str, str]:
    """A line on each impact law, by name. The default comes first."""
    return _core.laws()


def resolve(
    scene: SceneLike,
    law: str | None = None,
    *,
    exact: bool = False,
    trace: bool = False,
    gaps: ArrayLike = (),
    **changes: Any,
) -> Result:
    """Finds the scene's contacts, and gives the velocities just after this instant.

    Args:
        scene: A file, an example's name, a dict or a `Scene`.
        law: One of `laws()`, in place of the scene's.
        exact: Work in fractions. Results are `Fraction` where they are rational, and else `Surd`. A float counts as
            the decimal that Python prints for it, so 0.1 is a tenth.
        trace: List the steps inside the impact, as `result["trace"]`.
        gaps: A vanishing gap for each contact, as `outcomes` lists them, for the law `cascade`.
        changes: Top-level keys in place of the scene's, such as `restitution=0.9`.
    """
    source = source_of(scene, {"law": law, **changes}, exact=exact)
    widths = vector_of("gaps", gaps)
    if not exact:
        return Result._of(_core.resolve(source, bool(trace), widths))
    if widths.size:
        raise ValueError('gaps are rounded numbers. For an exact result, list the contacts, each with its "gap".')
    return Result(*_core.resolve_exactly(source, bool(trace)))


class Comparison(Mapping[str, Result]):
    """A `Result` for each law, by name. Those that take no friction are left out if there is some.

    Comparisons come from `compare`. Do not call the constructor.

    Attributes:
        pulls: By law, whether any contact pulled.
        keeps_symmetry: By law, whether contacts that nothing tells apart ended alike. None if there are none.
        order_sensitivity: By body, the largest distance between the velocities that two orders of `serial` give it.
        orders: How many orders were tried.
        all_orders: Whether that was all, and not a sample.
    """

    def __init__(self, summary: Mapping[str, Any], table: str, results: list[Result]) -> None:
        self._results = {result.law: result for result in results}
        self._table = table
        self.pulls: dict[str, bool] = {law["law"]: law["pulls"] for law in summary["laws"]}
        self.keeps_symmetry: dict[str, bool | None] = {law["law"]: law["keeps_symmetry"] for law in summary["laws"]}
        self.order_sensitivity: dict[str, float] = summary["order_sensitivity"]
        self.orders: int = summary["orders"]
        self.all_orders: bool = summary["all_orders"]

    def save(self, path: PathLike) -> None:
        """Writes an .svg picture, with a colour of arrow for each law."""
        _core.save_comparison(file_name(path), [result._drawable() for result in self.values()])

    def __getitem__(self, law: str) -> Result:
        return self._results[law]

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def __str__(self) -> str:
        return self._table.rstrip()

    def __repr__(self) -> str:
        return f"<carom.Comparison of {', '.join(self)}>"

    def _repr_svg_(self) -> str | None:
        return svg_of(
            lambda: _core.comparison_picture([result._drawable() for result in self.values()]),
            len(self.order_sensitivity),
        )


def compare(scene: SceneLike, **changes: Any) -> Comparison:
    """Resolves the scene's first impact under every law. If nothing approaches yet, it is run to that impact."""
    summary, table, results = _core.compare(source_of(scene, changes))
    return Comparison(json.loads(summary), table, [Result._of(result) for result in results])
