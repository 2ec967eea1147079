# Dutch. Wiktionary contributors, prepared by Ondřej Metelka. Licence: CC BY-SA 4.0.
defaults:
  - dataset_schema

name: nl_wiktionary
