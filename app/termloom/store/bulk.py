"""Bulk accepts."""
