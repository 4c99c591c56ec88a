"""The pipeline that every surface calls. `pipeline.judge` shows its order."""
