"""What really happened: git, test runs, file hashes and prose.

Patterns here say `(?>(?:…)*)`, never `(?:…)*+`, which Debian 12's Python 3.11.2 matches wrongly.
"""
