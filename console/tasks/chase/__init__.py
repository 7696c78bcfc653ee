"""The game of chase: steps of one robot action and the child's response, in trials along a line."""
