"""One module for each algorithm that the app offers. The interface is in base.py."""
