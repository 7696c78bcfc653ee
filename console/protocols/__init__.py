"""The installed tasks, their protocol files, and each operator's own keys."""
