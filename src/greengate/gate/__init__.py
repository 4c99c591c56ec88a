"""The pipeline that every surface calls. `pipeline.run` shows its order."""
