"""Loaded into the tests' workers through PYTHONPATH. It logs each chunk, and lets a search's seed make it misbehave."""

import os
import signal
import sys
import time
from pathlib import Path

HELD_SEED = 7001  # from HELD_FROM on, its chunks last until the test lets them go
HELD_READING_SEED = 7002  # the same, for reading its file
FATAL_SEED = 7003  # one of its chunks kills the process
SLOW_SEED = 7004  # each chunk lasts a while, and uses no CPU
HELD_FROM = 2


def install(folder, queue):
    import predictor.report
    import predictor.search

    real_run = predictor.search.run
    real_write_pngs = predictor.report.write_pngs
    real_plan = predictor.search.plan

    def log(what, seed, index):
        with (folder / "events.txt").open("a") as file:
            print(what, os.getpid(), seed, index, file=file)

    def hold(tick):
        while (folder / "hold").exists():
            tick()
            time.sleep(0.02)

    def run(plan, index, tick=None):
        seed = plan.options.seed
        if seed not in (HELD_SEED, FATAL_SEED, SLOW_SEED):
            return real_run(plan, index, tick)
        log("start", seed, index)
        try:
            if seed == HELD_SEED and index >= HELD_FROM:
                hold(tick)
            if seed == FATAL_SEED and index == 1:
                os.kill(os.getpid(), signal.SIGKILL)
            if seed == SLOW_SEED:
                time.sleep(0.5)
            return real_run(plan, index, tick)
        finally:
            log("end", seed, index)

    def plan(dataset, options):
        if options.seed == HELD_READING_SEED:
            log("start", options.seed, 0)
            hold(lambda: None)
            log("end", options.seed, 0)
        return real_plan(dataset, options)

    def write_pngs(result, *arguments):
        if result.options.seed != HELD_SEED:  # they are a third of such a job's time, and no test looks at them
            real_write_pngs(result, *arguments)

    if queue == "search":
        predictor.report.write_pngs = write_pngs
        predictor.search.run = run
    else:
        predictor.search.plan = plan


if "prophet_web.worker" in sys.orig_argv:
    install(Path(os.environ["FAULT_FOLDER"]), sys.orig_argv[-2])
