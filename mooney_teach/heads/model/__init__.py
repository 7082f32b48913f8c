"""The morphable head: its shape, its paint, and its picture."""

from .morphable import MOUTH, TEETH, head_model

__all__ = ["MOUTH", "TEETH", "head_model"]
