"""The figures that the teaching paper prints."""

# Section III: the mean number of each reinforcer that a participant was given, by arm.
GIVEN = {
    "random": {"verbal": 3.22, "reward": 2.5, "gesture": 3.4, "none": 3.0},
    "mrl": {"verbal": 1.3, "reward": 2.0, "gesture": 1.91, "none": 1.25},
}
NAMED_FAVOURITE = {"mrl": 5 / 10}
PER_ARM = 12
