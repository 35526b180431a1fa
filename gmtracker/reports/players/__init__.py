"""What players may see, on their screen and on paper."""
