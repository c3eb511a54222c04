"""`pose`: solve the arms by IK once, and store plain rotations."""
