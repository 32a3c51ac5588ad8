"""What an input says of itself: marks, signatures and declarations. Nothing here weighs them."""
