# A number fixes a dimension, a range frees it, and null leaves it to the chosen profile.
# ratio is bad_wt / good_wt, and threshold is thresh / good_wt. Odd levels break; even ones inhibit.
levels: {low: 4, high: 6, integer: true}
level1:
  ratio: {low: 1, high: 100, log: true}
  threshold: {low: 1, high: 400, log: true}
  pat_start: 1
  pat_finish: {low: 2, high: 9, integer: true}
level2:
  ratio: {low: 0.05, high: 30, log: true}
  threshold: {low: 0.25, high: 100, log: true}
  pat_start: 1
  pat_finish: {low: 2, high: 10, integer: true}
level3:
  ratio: {low: 1, high: 100, log: true}
  threshold: {low: 1, high: 400, log: true}
  pat_start: {low: 1, high: 4, integer: true}
  pat_finish: {low: 3, high: 10, integer: true}
level4:
  ratio: {low: 0.02, high: 10, log: true}
  threshold: {low: 0.02, high: 30, log: true}
  pat_start: 1
  pat_finish: {low: 3, high: 10, integer: true}
level5:
  ratio: {low: 1, high: 100, log: true}
  threshold: {low: 1, high: 400, log: true}
  pat_start: 2
  pat_finish: {low: 3, high: 10, integer: true}
level6:
  ratio: {low: 0.02, high: 10, log: true}
  threshold: {low: 0.02, high: 30, log: true}
  pat_start: 1
  pat_finish: {low: 3, high: 10, integer: true}
