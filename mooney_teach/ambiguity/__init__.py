"""Section 2 of the paper: different shapes with one two-tone image."""
