"""From an object and some words to evidence."""
