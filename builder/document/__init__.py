"""Markdown to HTML: `parse` finds the embeds, and `render` takes their drawings."""
