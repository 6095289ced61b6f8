"""The conformance kit. The built-in bricks pass it, and so should yours."""

from scop_core.testing.checks import check_brick

__all__ = ["check_brick"]
