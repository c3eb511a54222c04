"""`retarget`: a humanoid take on the controls of a Rigify human."""
