"""The command line: Hydra configs, MLflow tracking, plots and reports."""
