# The profile that the GPopt4 paper publishes for the chosen dataset, with good_wt 1.
defaults:
  - profile_schema

name: gpopt4
