"""A fight or a campaign in play: opening it, giving its commands what they need, and recording them."""
