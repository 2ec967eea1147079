# Thai. The ORCHID corpus, prepared by Petr Sojka. Licence: CC BY-SA 4.0.
defaults:
  - dataset_schema

name: th_orchid
