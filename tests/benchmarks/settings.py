"""The real settings, with the baseline page and two meters added."""

from config.settings import *  # noqa: F403
from config.settings import MIDDLEWARE

ROOT_URLCONF = "tests.benchmarks.meters"
MIDDLEWARE = ["tests.benchmarks.meters.counting_queries", *MIDDLEWARE]
