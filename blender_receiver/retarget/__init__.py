"""`retarget`: a humanoid take on a Rigify human, or on any humanoid armature."""
