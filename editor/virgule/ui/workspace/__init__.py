"""What the window shows of one open document."""
