"""The direct engine: it optimises the pattern set itself. docs/direct.md explains the method."""
