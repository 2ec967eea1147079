# German. Werner Lemberg and the Trennmuster project. Licence: MIT.
defaults:
  - dataset_schema

name: de_wortliste
