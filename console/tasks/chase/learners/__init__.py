"""The chase's learners. Leading axes batch the arrays, so simulation runs the live code."""
