"""The model that runs on this machine: its files, its process, and the questions that it takes."""
