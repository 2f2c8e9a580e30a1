"""Plots and animations, through matplotlib."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Floats, floats, number, optional_module, whole_number
from ._figure import Figure
from ._result import Result
from ._scene import SceneLike, source_of
from ._world import World

if TYPE_CHECKING:
    from matplotlib.animation import FuncAnimation
    from matplotlib.axes import Axes

_BODY, _FIXED, _LINE, _ARROW, _POCKET = "#a6d4f2", "#c4c9cf", "#33404d", "#d55e00", "#14181d"
_SENSOR, _SENSOR_OPACITY = "#009e73", 0.2
_MOST_ARROWS = 100
_COUNTS = ("collisions", "origins")


def _figure_of(subject: SceneLike | World | Result) -> Figure:
    if isinstance(subject, World):
        subject = subject.result()
    return Figure(source_of(subject.scene if isinstance(subject, Result) else subject))


def _axes(ax: Axes | None) -> Axes:
    made: Axes = ax or optional_module("matplotlib.pyplot").subplots(layout="constrained")[1]
    return made


def _fill(body: dict[str, Any]) -> Any:
    colors = optional_module("matplotlib.colors")
    usual = _POCKET if body.get("pocket") else _FIXED if body.get("fixed") or body.get("shape") == "plane" else _BODY
    usual = _SENSOR if body.get("sensor") else usual
    return colors.to_rgb(body["color"] if colors.is_color_like(body.get("color")) else usual)


def _draw(ax: Axes, figure: Figure, values: Floats | None = None) -> list[Any]:
    collections = optional_module("matplotlib.collections")
    bodies = figure.scene.get("bodies", [])
    shapes = collections.PolyCollection(
        figure.polygons, edgecolors=_LINE, linewidths=min(0.8, 12 / (1 + len(bodies)) ** 0.5)
    )
    if values is None:
        fills = {key: _fill(body) for key, body in {_look(body): body for body in bodies}.items()}
        painted = np.array([fills[_look(bodies[owner])] for owner in figure.owners]).reshape(-1, 3)
        opacities = [_SENSOR_OPACITY if bodies[owner].get("sensor") else 1 for owner in figure.owners]
        lit = np.clip(painted * np.array(figure.lights)[:, np.newaxis], 0, 1)
        shapes.set_facecolor(np.column_stack([lit, opacities]))
    else:
        shapes.set_array(values[figure.owners])
    periodic = all(figure.scene.get("domain", {}).get("periodic", [False]))
    walls = collections.LineCollection(figure.walls, colors=_LINE, linewidths=0.8, linestyles=":" if periodic else "-")
    links = collections.LineCollection(figure.links, colors=_LINE, linewidths=1)
    pins = np.array(figure.links).reshape(-1, 2)
    drawn = [ax.add_collection(part, autolim=False) for part in (shapes, walls, links)]
    return [*drawn, *ax.plot(*pins.T, "o", markersize=3, color=_LINE, markerfacecolor="white")]


def _look(body: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(body.get(key) for key in ("color", "pocket", "sensor", "fixed", "shape"))


def _frame(ax: Axes, points: Floats, flat: bool) -> None:
    low, high = points.min(axis=0), points.max(axis=0)
    margin = 0.04 * (high - low).max()
    ax.set(xlim=(low[0] - margin, high[0] + margin), ylim=(low[1] - margin, high[1] + margin), aspect="equal")
    if not flat:
        ax.set_axis_off()


def _plot_series(series: NDArray[np.void], ax: Axes) -> None:
    across, *names = series.dtype.names or ()
    curves = [name for name in names if not name.endswith("_error") and name not in _COUNTS]
    for name in curves:
        (line,) = ax.plot(series[across], series[name], label=name.replace("_", " "))
        if f"{name}_error" in names:
            error = series[f"{name}_error"]
            ax.fill_between(
                series[across],
                series[name] - error,
                series[name] + error,
                color=line.get_color(),
                alpha=0.25,
                linewidth=0,
            )
    ax.set_xlabel(across.replace("_", " "))
    if across == "lag":
        ax.set(xscale="log", yscale="log")
    if len(curves) == 1:
        ax.set_ylabel(curves[0])
    else:
        ax.legend()


def plot(
    subject: SceneLike | World | Result | NDArray[np.void],
    ax: Axes | None = None,
    *,
    values: ArrayLike | None = None,
    arrows: bool | None = None,
) -> Axes:
    """Draws a scene, a world, a result, or one series of `World.survey`. It needs matplotlib.

    Args:
        ax: Where to draw. Without it, a new figure.
        values: A number for each body, to colour it by. `ax.collections[0]` then suits a colour bar.
        arrows: Whether to draw velocities. By default, for up to 100 bodies.
    """
    if isinstance(subject, np.ndarray):
        if not subject.dtype.names:
            raise ValueError("an array can be plotted only if it is a series of World.survey.")
        ax = _axes(ax)
        _plot_series(subject, ax)
        return ax
    figure = _figure_of(subject)
    places, speeds = figure.vectors("position"), figure.vectors("velocity")
    shades = None if values is None else floats("values", values)
    if shades is not None and shades.shape != (len(places),):
        raise ValueError(
            f"values has the shape {shades.shape}, but must have one number for each of {len(places)} bodies."
        )
    ax = _axes(ax)
    _draw(ax, figure, shades)
    shown = figure.corners
    lengths = np.linalg.norm(speeds, axis=1)
    if lengths.any() and (len(places) <= _MOST_ARROWS if arrows is None else arrows):
        moving = lengths > 1e-9 * lengths.max()
        steps = speeds[moving] * np.ptp(shown, axis=0).max() * min(0.2, 1 / len(places) ** 0.5) / lengths.max()
        ax.quiver(*places[moving].T, *steps.T, angles="xy", scale_units="xy", scale=1, color=_ARROW, width=0.005)
        shown = np.vstack([shown, places[moving] + steps])
    _frame(ax, shown, figure.flat)
    return ax


def animate(subject: SceneLike | World, duration: float, *, frames: int = 100, ax: Axes | None = None) -> FuncAnimation:
    """Plays a scene, or a copy of a world, for `duration`. It needs matplotlib.

    Jupyter shows the animation, as does `plt.show()` if `ax` is given, and its `save("run.gif")` writes it.
    """
    animation = optional_module("matplotlib.animation")
    world = subject.copy() if isinstance(subject, World) else World(subject)
    duration = number("duration", duration, 0, above=True)
    figures = [_figure_of(world) for _ in world.frames(duration, duration / (whole_number("frames", frames, 2) - 1))]
    # A figure that pyplot does not know, or a notebook would show it again as a still.
    axes: Axes = ax or optional_module("matplotlib.figure").Figure(layout="constrained").subplots()
    _frame(axes, np.vstack([figure.corners for figure in figures]), figures[0].flat)
    drawn: list[Any] = []

    def show(figure: Figure) -> list[Any]:
        for part in drawn:
            part.remove()
        drawn[:] = _draw(axes, figure)
        axes.set_title(f"time {figure.scene['time']:.3g}", loc="left")
        return drawn

    film: Any = animation.FuncAnimation(axes.figure, show, figures, interval=40, cache_frame_data=False)
    film._repr_html_ = film.to_jshtml
    played: FuncAnimation = film
    return played
