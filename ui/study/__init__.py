"""The parts of the home screen that change a study."""
