# Your own list: dataset=file dataset.path=FILE. The extension picks the format.
defaults:
  - dataset_schema

name: file
