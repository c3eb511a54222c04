"""`apply` and `bake`: a motion as new Actions."""
