# Cross-validation over distinct words, in hash order.
defaults:
  - protocol_schema

name: cv
folds: 10
