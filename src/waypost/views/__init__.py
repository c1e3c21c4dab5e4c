"""What people and the model are shown: the brief, the terminal and the HTML report."""
