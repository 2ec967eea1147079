# The profile that Sojka and Sojka (2026) publish for the chosen dataset: the record.
defaults:
  - profile_schema

name: tuned2026
