"""From files and typed text to models and queries."""
