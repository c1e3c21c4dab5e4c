"""What really happened: git, test runs, file hashes and prose."""
