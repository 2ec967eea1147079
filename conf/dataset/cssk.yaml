# Czech and Slovak, weighted. Petr and Ondřej Sojka, cshyphen. Licence: MIT.
defaults:
  - dataset_schema

name: cssk
