"""Gene rankers, one per file. Each scores every gene on a training part; higher is better."""
