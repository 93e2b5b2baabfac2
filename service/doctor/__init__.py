"""`flickref doctor`: checks a table, and says how to put it right."""
