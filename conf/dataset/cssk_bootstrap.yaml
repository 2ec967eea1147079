# Pattern-labelled: wordfreq's Czech and Slovak words, each hyphenated by its language's patterns
# from pyphen. It needs no network. It is not the papers' cssk, and its scores are not comparable.
defaults:
  - dataset_schema

name: cssk_bootstrap
