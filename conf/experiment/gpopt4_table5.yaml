# @package _global_
# GPopt4, Table 5: the runs of Table 4, read as differences from the best of each row.
defaults:
  - gpopt4_table4
  - _self_

experiment_name: gpopt4_table5
