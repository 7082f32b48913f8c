"""Steps of `build_faces.py`: read MakeHuman's head, vary it, photograph it, paint it."""
