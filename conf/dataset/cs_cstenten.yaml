# Czech. Petr and Ondřej Sojka, cshyphen. Licence: CC BY-NC-SA 3.0.
defaults:
  - dataset_schema

name: cs_cstenten
