"""A policy made for one person in the lab, and the bricks that run it in their coach."""
