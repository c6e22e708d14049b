"""Icons, translations and demo data."""
