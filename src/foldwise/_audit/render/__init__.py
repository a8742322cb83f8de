"""An audit's results as sentences, plain text, HTML and plots. No estimate is computed here."""
