"""Engines, which learn patterns from words."""
