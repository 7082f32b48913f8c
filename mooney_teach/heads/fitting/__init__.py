"""From a prediction to a head, and the pictures of that head."""
