"""Files, the terminal, the browser, threads and optional libraries."""
