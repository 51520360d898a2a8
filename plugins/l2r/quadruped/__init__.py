"""What the rewards mean for a four-legged body, and the Motion Controller that pursues them."""
