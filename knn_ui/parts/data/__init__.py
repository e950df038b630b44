"""What is loaded, and how it is understood."""
