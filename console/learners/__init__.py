"""The learners' mathematics. Array functions take any number of leading axes, so one call can serve many runs."""
