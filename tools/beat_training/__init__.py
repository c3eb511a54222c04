"""Composes and renders music whose beats are known, and trains the built-in beat network on it."""
