"""Translations composed from a project's own pairs, with one configuration for all languages.

1. `tokens` cuts terms into words, and `word_alignment` finds which of them translate each other.
2. `examples` sets apart the small words without a steady translation: *fillers* in the source, such as "of
   the", and *joints* in the target, such as "de la". `phrases` counts the translations of the other runs.
3. `choices` lists what each run of a new term may become. `inflection` adds other endings, and `new_words`
   spells or joins the words that no pair has.
4. `search` writes drafts from left to right, guided by `word_order`, `joints` and `fluency`.
5. `judge` weighs the finished drafts, and `habits` gives them the project's capitals and apostrophes.

A draft's score is the probability that it is exactly the wording that the team will choose. The judge starts
from the general values in `weights`, and moves as far as trials on held-out seeds support.

It knows no rules of any language. Agreement is judged by endings, and fails most often between words that
stand far apart.
"""
