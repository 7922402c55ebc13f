"""What other programs read of the dictionary: its changes, its pairs, and its terms in a text."""
