"""`crayonrails play`: a server for one person and their friends."""
