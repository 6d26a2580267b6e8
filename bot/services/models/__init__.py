"""Current models, from the cache, the database or a corpus."""
