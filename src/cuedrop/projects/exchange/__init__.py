"""What comes into a project from other files, and what goes out."""
