"""How each annotator decides, inferred from what they were shown and what they said."""
