"""JSON, TOML and YAML, which every ecosystem uses. They make no project, so there is only their syntax."""
