"""From a rendered page to the files that are published."""
