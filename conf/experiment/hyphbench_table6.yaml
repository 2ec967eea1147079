# @package _global_
# Hyph-bench, Table 6: the base profile level by level. The paper shows cs_wiktionary alone.
defaults:
  - hyphbench_table5
  - _self_

experiment_name: hyphbench_table6

hydra:
  sweeper:
    params:
      profile: base
