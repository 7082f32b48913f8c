"""Which way something is turned."""

from typing import NamedTuple

import numpy as np

from ..support.arrays import Array


class Pose(NamedTuple):
    """Three turns in degrees, made in this order.

    Yaw is about the head's own upright axis, and positive when the nose points to the picture's right.
    Pitch is positive when the head tips back from the viewer, and roll when it leans anticlockwise.
    """

    yaw: float = 0.0
    pitch: float = 0.0
    roll: float = 0.0

    @property
    def rotation(self) -> Array:
        """The (3, 3) matrix that turns a vector from the head's axes to the picture's."""
        cos, sin = np.cos(np.radians(self)), np.sin(np.radians(self))
        yaw = np.array([[cos[0], 0, sin[0]], [0, 1, 0], [-sin[0], 0, cos[0]]])
        pitch = np.array([[1, 0, 0], [0, cos[1], sin[1]], [0, -sin[1], cos[1]]])
        roll = np.array([[cos[2], -sin[2], 0], [sin[2], cos[2], 0], [0, 0, 1]])
        return roll @ pitch @ yaw

    @classmethod
    def of(cls, rotation: Array) -> "Pose":
        """The pose that has this (3, 3) rotation."""
        yaw = np.arctan2(-rotation[2, 0], rotation[2, 2])
        pitch = np.arcsin(np.clip(-rotation[2, 1], -1, 1))
        roll = np.arctan2(-rotation[0, 1], rotation[1, 1])
        return cls(*np.degrees([yaw, pitch, roll]).tolist())
