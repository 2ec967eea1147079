# Several lists as one, each with a weight:
# dataset=joined 'dataset.lists=[{name:cs_ujc,weight:3},{path:slovak.wlh}]'
defaults:
  - dataset_schema

name: joined
