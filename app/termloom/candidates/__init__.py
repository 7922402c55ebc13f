"""What is offered as a translation, and what may be accepted unseen."""
