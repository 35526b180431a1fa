"""What goes on paper, and what players may see."""
