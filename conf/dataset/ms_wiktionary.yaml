# Malay. Wiktionary contributors, through Wiktextract. Licence: CC BY-SA 4.0.
# No copy is published: set dataset.path to a Wiktextract dump.
defaults:
  - dataset_schema

name: ms_wiktionary
