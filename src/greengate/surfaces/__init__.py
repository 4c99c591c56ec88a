"""The ways in. Each turns its input into a request and a verdict into its output; none decides."""
