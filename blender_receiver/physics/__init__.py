"""Turning simulations into keys and Alembic files."""
