"""How chunks get done exactly once: sent (`dispatch`), claimed with a lease (`execute`, `presence`), and recovered
when a lease or a message is lost (`sweep`). What a chunk does is in `jobs.steps`."""
