"""Turntables, tracking shots, shakes and cuts on the bar."""
