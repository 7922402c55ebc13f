"""What a person is given to decide: the queue, the card, the review piles and sheets."""
