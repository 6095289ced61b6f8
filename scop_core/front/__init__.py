"""Requests from any channel: read as people type them, carried out, and confirmed."""
