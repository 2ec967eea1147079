# @package _global_
# Sojka and Sojka (2026): each list's tuned profile beside two baselines, on their test tenth.
defaults:
  - override /protocol: holdout

experiment_name: comparison2026
skip_missing: true

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      # They have no Malay list. Both versions of the Ukrainian one are run.
      dataset: "\
        cs_cstenten,cs_ujc,cs_wiktionary,cssk,de_wiktionary,de_wortliste,el_wiktionary,\
        es_wiktionary,is,it_wiktionary,nl_wiktionary,pl_wiktionary,pt_wiktionary,\
        ru_wiktionary,th_orchid,tr_wiktionary,uk_wiktionary,uk_wiktionary_2025"
      profile: cshyphen,wortliste,tuned2026
