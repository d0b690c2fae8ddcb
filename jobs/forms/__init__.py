"""The forms. The API validates with the same ones, and its schema is drawn from them."""
