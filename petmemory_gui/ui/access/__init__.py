"""What screen readers are told where Qt's own answer is wrong. Loaded only while one is listening."""
