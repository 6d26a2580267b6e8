"""What a word is: splitting, joining, comparing, and the marks around words."""
