"""The parts that a Coach is made of: they plan, judge, send and remember."""
