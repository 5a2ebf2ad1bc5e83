"""What words mean, as far as the rules need to know. An underscore joins the words of a phrase."""
