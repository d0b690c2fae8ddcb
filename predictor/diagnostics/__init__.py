"""What the held-out calls and the signature show, as numbers. The report draws them."""
