"""Running cells and checking answers, the same way in the build and in the page."""
