"""The static site: the host that runs in Pyodide, and the site's builder."""
