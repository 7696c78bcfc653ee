"""The fault campaign. It is seeded, and quick unless HRIDESK_CAMPAIGN is `long`."""

import os


def rounds(quick, long):
    return range(long if os.environ.get("HRIDESK_CAMPAIGN") == "long" else quick)
