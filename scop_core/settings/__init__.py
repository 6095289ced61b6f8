"""From settings.toml to validated settings and ready bricks."""
