"""Importing and exporting: joins the file formats to the store."""
