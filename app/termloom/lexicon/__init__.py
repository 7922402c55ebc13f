"""Concepts and their terms: finding, listing and editing them."""
