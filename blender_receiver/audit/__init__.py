"""`audit`: figures and faults of an Action."""
