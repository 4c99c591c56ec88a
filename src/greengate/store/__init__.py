"""What is kept outside the repository: state, which is versioned, and the cache, which is disposable."""
