"""Finding the faults of an Action: `audit` lists them, and `refine` checks its work against them."""
