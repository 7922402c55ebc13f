"""Between a project and the ranking library: when to train, the training run, and the live model."""
