"""`greengate migrate`: take over from pre-commit, prek, husky, lint-staged or lefthook."""
