"""From text to a program; no pixels are seen here."""
