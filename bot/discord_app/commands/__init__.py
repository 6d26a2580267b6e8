"""The slash commands. Each reads its options, calls a service, and words the result."""
