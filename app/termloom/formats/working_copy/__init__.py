"""A working copy: a spreadsheet of concepts that is downloaded, edited and uploaded again."""
