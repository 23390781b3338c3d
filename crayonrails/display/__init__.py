"""What is told and drawn for people: words, recordings, reasons, advice and pictures."""
