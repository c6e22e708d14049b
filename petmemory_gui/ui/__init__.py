"""The window. All Qt lives here."""
