"""The languages of the pages, the loader of their catalogues, and the sentences for calls."""
