# Hyph-bench's own baseline (Metelka and Sojka, 2025, Table 4).
defaults:
  - profile_schema

name: base
levels:
  - {pat_start: 2, pat_finish: 4, good_wt: 1, bad_wt: 1, thresh: 1}
  - {pat_start: 3, pat_finish: 5, good_wt: 1, bad_wt: 2, thresh: 1}
  - {pat_start: 4, pat_finish: 7, good_wt: 1, bad_wt: 3, thresh: 1}
  - {pat_start: 5, pat_finish: 9, good_wt: 1, bad_wt: 4, thresh: 1}
