# patgen's patterns, byte for byte, with all folds trained in one sweep.
defaults:
  - engine_schema

name: native
