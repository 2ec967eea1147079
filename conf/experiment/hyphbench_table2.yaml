# @package _global_
# Hyph-bench, Table 2: the lists' statistics, which every run under protocol=paper records.
defaults:
  - hyphbench_table5
  - _self_

experiment_name: hyphbench_table2

hydra:
  sweeper:
    params:
      profile: cshyphen
