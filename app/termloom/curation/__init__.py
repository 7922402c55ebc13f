"""The rules of dictionary work. Pages, API and command line all call these functions.

A function that changes something commits before it returns, unless its docstring says otherwise.
"""
