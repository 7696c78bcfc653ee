"""A session on screen, live or replayed, whatever its task."""
