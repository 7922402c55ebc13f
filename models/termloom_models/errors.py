"""The ways in which the library fails. The messages are written for users."""


class TrainingError(Exception):
    """A task that no model can be trained on."""


class ModelFormatError(Exception):
    """A model file that is damaged, or in a format that this version does not know."""


class EncoderError(TrainingError):
    """The encoder cannot be used. Ranking a term that a model has not seen can raise it too."""
