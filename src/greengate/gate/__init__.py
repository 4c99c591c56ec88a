"""Every surface calls `entrance.judge`. `pipeline.verdict_on` shows the order of the work."""
