"""The pi coding agent: a TypeScript extension in `package/`, and the Python child that answers it."""
