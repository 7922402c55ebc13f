"""From an uploaded file to terms and pairs."""
