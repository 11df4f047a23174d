# Snakemake reads this by itself. A job that was killed is run again, and a pair that fails does not stop the others.
rerun-incomplete: true
keep-going: true
show-failed-logs: true
