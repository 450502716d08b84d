"""What Affray writes: a fight's every step."""
