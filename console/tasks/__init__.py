"""The built-in tasks, a package for each. Nothing imports them but their own boards: they are found by entry point."""
