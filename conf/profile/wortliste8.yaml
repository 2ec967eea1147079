# All eight levels of the German patterns' profile (Hyph-bench, Table 4).
defaults:
  - profile_schema

name: wortliste8
levels:
  - {pat_start: 1, pat_finish: 3, good_wt: 2, bad_wt: 3, thresh: 1}
  - {pat_start: 2, pat_finish: 4, good_wt: 1, bad_wt: 5, thresh: 1}
  - {pat_start: 3, pat_finish: 5, good_wt: 1, bad_wt: 6, thresh: 1}
  - {pat_start: 4, pat_finish: 6, good_wt: 1, bad_wt: 7, thresh: 1}
  - {pat_start: 5, pat_finish: 12, good_wt: 1, bad_wt: 8, thresh: 1}
  - {pat_start: 6, pat_finish: 12, good_wt: 1, bad_wt: 9, thresh: 1}
  - {pat_start: 7, pat_finish: 12, good_wt: 1, bad_wt: 9, thresh: 1}
  - {pat_start: 8, pat_finish: 12, good_wt: 1, bad_wt: 9, thresh: 1}
