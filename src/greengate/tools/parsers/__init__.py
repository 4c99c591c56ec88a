"""The output formats that several ecosystems share, and helpers for every parser."""
