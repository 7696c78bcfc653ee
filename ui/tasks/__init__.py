"""A board of panels for each built-in task."""
