"""The morphable head: its shape, its paint, and its picture."""
