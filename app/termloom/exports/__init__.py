"""From the dictionary to a file."""
