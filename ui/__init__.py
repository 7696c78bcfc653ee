"""The command line and the window. Commands without a window never import Qt."""
