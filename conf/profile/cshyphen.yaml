# The "correct optimized" profile of the Czechoslovak patterns (Hyph-bench, Table 4).
defaults:
  - profile_schema

name: cshyphen
levels:
  - {pat_start: 1, pat_finish: 3, good_wt: 1, bad_wt: 5, thresh: 1}
  - {pat_start: 1, pat_finish: 3, good_wt: 1, bad_wt: 5, thresh: 1}
  - {pat_start: 2, pat_finish: 6, good_wt: 1, bad_wt: 3, thresh: 1}
  - {pat_start: 2, pat_finish: 7, good_wt: 1, bad_wt: 3, thresh: 1}
