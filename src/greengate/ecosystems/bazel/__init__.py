"""Bazel."""
