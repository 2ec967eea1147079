# No search: evaluate the chosen profile.
defaults:
  - optimizer_schema

name: none
