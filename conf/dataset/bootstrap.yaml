# Pattern-labelled: plain words (dataset.words, or wordfreq's for dataset.language), hyphenated by
# existing patterns (dataset.patterns, or pyphen's). dataset.corrections overrides the labels.
defaults:
  - dataset_schema

name: bootstrap
