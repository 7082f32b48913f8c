"""One module a lesson: controls wired to the maths."""
