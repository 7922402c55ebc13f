"""Drafts from outside engines: who may be asked, what is sent, and what came back."""
