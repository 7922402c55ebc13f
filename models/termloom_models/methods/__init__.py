"""Methods: each file implements `Model`, and is named in `termloom_models.method.METHODS`."""
