"""Looking back at a log. Nothing here is ever given a robot."""
