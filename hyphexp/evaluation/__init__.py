"""Protocols, cross-validation and comparisons."""
