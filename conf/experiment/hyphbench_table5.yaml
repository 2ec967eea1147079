# @package _global_
# Hyph-bench, Table 5: four profiles on every list. The other 2025 presets build on this one.
defaults:
  - override /protocol: paper

experiment_name: hyphbench_table5
skip_missing: true
protocol:
  authors_subsets: true

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      # The list varies slowest, so each is loaded once.
      dataset: "\
        cs_cstenten,cs_ujc,cs_wiktionary,cssk,de_wiktionary,de_wortliste,el_wiktionary,\
        es_wiktionary,is,it_wiktionary,ms_wiktionary,nl_wiktionary,pl_wiktionary,pt_wiktionary,\
        ru_wiktionary,th_orchid,tr_wiktionary,uk_wiktionary_2025"
      profile: base,cshyphen,wortliste,wortliste8
