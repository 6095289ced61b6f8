"""The page that `scop run` serves. Each view has a module here, and a template of its name."""
