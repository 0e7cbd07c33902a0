"""One painter a figure, used by the screen and by every export."""
