"""Simulated participants, and sessions that run with no robot and no waiting."""

from collections.abc import Callable
from typing import Any

from console.simulation.chase_demo import ChaseDemo
from console.simulation.demo import Demo
from console.simulation.teaching_demo import TeachingDemo

DEMOS: dict[str, Callable[[Any], Demo]] = {"chase": ChaseDemo, "teaching": TeachingDemo}
