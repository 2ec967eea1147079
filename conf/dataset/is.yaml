# Icelandic. The hyphenation-is project. Licence: CC BY 4.0.
defaults:
  - dataset_schema

name: is
