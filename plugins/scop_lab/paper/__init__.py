"""The paper's experiments, and how they are shown."""
