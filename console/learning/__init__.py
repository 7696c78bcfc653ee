"""The mathematics that tasks share."""
