"""Reading the n-gram index a rank at a time."""

import numpy as np


def unpack(bitset: np.ndarray, count: int) -> np.ndarray:
    return np.unpackbits(bitset.view(np.uint8), count=count, bitorder="little")
