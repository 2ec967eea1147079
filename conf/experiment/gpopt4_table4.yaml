# @package _global_
# GPopt4, Table 4: each list's published profile beside two baselines.
defaults:
  - hyphbench_table5
  - _self_

experiment_name: gpopt4_table4

hydra:
  sweeper:
    params:
      profile: cshyphen,wortliste,gpopt4
