"""The Captions tab and menu, and the video picture."""
