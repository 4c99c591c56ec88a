"""What the review looks for in a change."""

from greengate.review.cases import TITLE, TestSyntax
from greengate.review.suppressions import comment

SUPPRESSIONS = (comment("terraform", r"tflint-ignore(?:-file)?\b|(?:tfsec|trivy):ignore\b|checkov:skip\b"),)
TEST_SYNTAX = (TestSyntax("terraform", (rf"run {TITLE}",)),)
