# Ukrainian. Wiktionary contributors, prepared by Ondřej Sojka. Licence: CC BY-SA 4.0.
# The list behind the two papers. It has lost every й and ї: do not ship patterns from it.
defaults:
  - dataset_schema

name: uk_wiktionary_2025
