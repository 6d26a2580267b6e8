"""The exports of chat programs and social networks."""
