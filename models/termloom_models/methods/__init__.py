"""Methods: each one implements `Model`, and is named in `termloom_models.method.METHODS`."""
