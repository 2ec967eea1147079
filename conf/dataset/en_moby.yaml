# English. Grady Ward, Moby Hyphenator II. Licence: public domain.
defaults:
  - dataset_schema

name: en_moby
