"""Termloom: people and a ranking model build a bilingual dictionary together."""
