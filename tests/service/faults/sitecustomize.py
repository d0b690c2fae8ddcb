"""Loaded into the tests' search workers through PYTHONPATH. It logs each chunk, and lets a seed make one misbehave."""

import os
import signal
import sys
import time

SLOW_SEED, ENDLESS_SEED, FATAL_SEED = 7001, 7002, 7003


def log(*words):
    with open(os.environ["CHUNK_LOG"], "a") as file:  # noqa: PTH123
        print(*words, file=file)


def install():
    import predictor.search

    real_run = predictor.search.run

    def run(plan, index, tick=None):
        seed = plan.options.seed
        if seed not in (SLOW_SEED, ENDLESS_SEED, FATAL_SEED):
            return real_run(plan, index, tick)
        log("start", os.getpid(), index)
        try:
            for _ in range(10**6 if seed == ENDLESS_SEED else 8):
                tick()
                time.sleep(0.05)
            if seed == FATAL_SEED and index == 1:
                os.kill(os.getpid(), signal.SIGKILL)
            return real_run(plan, index, tick)
        finally:
            log("end", os.getpid(), index)

    predictor.search.run = run


if "prophet_web.worker" in sys.orig_argv and "search" in sys.orig_argv:
    install()
