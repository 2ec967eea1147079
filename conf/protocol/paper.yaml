# The papers' cross-validation by line. It leaks, so use it only to reproduce their tables.
defaults:
  - protocol_schema

name: paper
folds: 10
authors_subsets: false  # true: compare breaks by offset in the marked line, as the authors did
