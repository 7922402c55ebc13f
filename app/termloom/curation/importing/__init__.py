"""From an uploaded file to terms and pairs: `uploads` previews and queues, `importer` runs in the worker."""
