# Ukrainian. Wiktionary contributors, prepared by Ondřej Sojka. Licence: CC BY-SA 4.0.
# The repaired list.
defaults:
  - dataset_schema

name: uk_wiktionary
