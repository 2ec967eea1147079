# Czech. Petr and Ondřej Sojka, cshyphen. Licence: MIT.
defaults:
  - dataset_schema

name: cs_ujc
