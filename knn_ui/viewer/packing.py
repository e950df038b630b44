"""One compressed file for the browser: JSON, followed by the arrays that it points to."""

import json
import struct
import zlib
from typing import Any

import numpy as np

from knn_core.arrays import Floats, Ints

_TOP = 0xFFFF


def pack(content: dict[str, Any]) -> bytes:
    """Arrays of 16-bit numbers travel as bytes, and all others as lists."""
    tail = bytearray()

    def encode(array: np.ndarray) -> Any:
        if array.dtype != np.uint16:
            return array.tolist()
        place = {"packedAt": len(tail), "count": array.size}
        tail.extend(array.tobytes())
        return place

    text = json.dumps(content, separators=(",", ":"), default=encode).encode()
    text += b" " * (len(text) % 2)  # 16-bit numbers must start at an even byte
    return zlib.compress(struct.pack("<I", len(text)) + text + tail, 1)


def in_16_bits(values: Floats, low: float, high: float) -> Ints:
    """0 for `low` and 65,535 for `high`."""
    return (np.clip((values - low) / (high - low or 1), 0, 1) * _TOP).round().astype(np.uint16)
