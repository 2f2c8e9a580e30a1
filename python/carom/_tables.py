"""The engine's flat rows and columns, as structured arrays."""

from collections.abc import Mapping

import numpy as np
from numpy.lib.recfunctions import unstructured_to_structured
from numpy.typing import NDArray

from ._arguments import Floats


def events_of(numbers: Floats, dimension: int) -> NDArray[np.void]:
    vector = (float, (dimension,))
    fields = np.dtype(
        [
            ("time", float),
            ("a", np.int64),
            ("b", np.int64),
            ("point", *vector),
            ("normal", *vector),
            ("impulse", float),
            ("before", float),
            ("after", float),
            ("friction_impulse", *vector),
            ("pocket", bool),
            ("enter", bool),
            ("leave", bool),
        ]
    )
    return unstructured_to_structured(numbers.reshape(-1, 9 + 3 * dimension), fields)


def table_of(columns: Mapping[str, Floats]) -> NDArray[np.void]:
    return unstructured_to_structured(np.column_stack(list(columns.values())), names=list(columns))
