# @package _global_
# The most accurate patterns from your list: experiment=best dataset=file dataset.path=FILE
defaults:
  - override /engine: direct
  - override /objective: f
  - override /protocol: holdout
