# The real patgen program, which must be on the PATH.
defaults:
  - engine_schema

name: patgen
