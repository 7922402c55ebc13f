"""Mass changes. A selection, a replacement or a spreadsheet gives wishes, which are previewed and applied."""
