"""From a picture to a prediction: two networks, a search, and one number that decides."""
