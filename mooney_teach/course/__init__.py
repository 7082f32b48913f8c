"""One module for each lesson: its steps, hints, usual mistakes, challenge and drawn diagrams."""
