# Your own profile: profile=file profile.path=FILE.
# A level a line: pat_start pat_finish good_wt bad_wt thresh.
defaults:
  - profile_schema

name: file
