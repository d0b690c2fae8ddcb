"""How chunks get done exactly once: queued (`dispatch`), taken in turn (`turns`), held with a lease (`leases`), run
(`execute`), and recovered when a worker or a message is lost (`sweep`). What a chunk does is in `jobs.steps`."""
