"""Results as terminal tables, JSON, CSV, Markdown, LaTeX, figures and a web page."""
