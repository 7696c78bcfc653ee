"""The screens that can move a robot: set-up and the live session."""
