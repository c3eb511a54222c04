"""`refine`: the passes that take an Action from blocking to polish."""
